"""Each stage as a function of bytes, which is all that an agent needs to know of it."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from namesakes.accounts.ledger import keep_rejects, settle
from namesakes.accounts.outcomes import StageName, isolate
from namesakes.erasure.retention import expire
from namesakes.extract.naming import NO_NAMES
from namesakes.messages import Envelope, Extracted, Weighted, decode, encode
from namesakes.methods.recipe import Recipe
from namesakes.pipeline.front import Front
from namesakes.pipeline.weighter import recompute, weigh
from namesakes.records import Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.recipes import recipe_for
from namesakes.store.writer import Writer

log = logging.getLogger(__name__)

_EXPIRY_SECONDS = 3600  # between two looks for pages that are past the retention period


class Outgoing(NamedTuple):
    key: bytes
    value: bytes


Stage = Callable[[Sequence[Record]], Iterator[list[Outgoing]]]
_Work = Callable[[Sequence[Record]], list[Outgoing]]


def open_stage(name: StageName, settings: Settings) -> Stage:
    """A stage blocks, keeps its own rejects, gives its outputs in parts, and may be given a batch again.

    It raises `Outage` when the batch should be retried, and another `NamesakesError` when it cannot go on.
    """
    db = Database.open(settings)
    recipe = recipe_for(db, settings)
    if name == "extractor":
        return _extractor(db, recipe, settings)
    work = _weighter(recipe) if name == "weighter" else _clusterer(db, recipe, settings)

    def stage(records: Sequence[Record]) -> Iterator[list[Outgoing]]:
        messages, failed = isolate(work, records)
        keep_rejects(db, name, failed)
        yield messages

    return stage


def _extractor(db: Database, recipe: Recipe, settings: Settings) -> Stage:
    front = Front(db, settings, recipe)

    def stage(records: Sequence[Record]) -> Iterator[list[Outgoing]]:
        for messages, outcomes in front.extract(records):
            settle(db, outcomes)
            if faults := [o.reject.fault for o in outcomes if o.reject and o.reject.fault.reason == NO_NAMES]:
                log.warning(
                    "Rejected %d records: %s. Then run `namesakes rejected --replay`.", len(faults), faults[0]
                )
            yield [Outgoing(message.filing.url_key, encode(message)) for message in messages]

    return stage


def _weighter(recipe: Recipe) -> _Work:
    def work(records: Sequence[Record]) -> list[Outgoing]:
        redone = [_outdated(record, recipe) for record in records]
        current = [decode(r.data, Extracted) for r, page in zip(records, redone, strict=True) if not page]
        pages = [*filter(None, redone), *weigh(current, recipe)]
        return [Outgoing(page.filing.name_key.encode(), encode(page)) for page in pages]

    return work


def _clusterer(db: Database, recipe: Recipe, settings: Settings) -> _Work:
    writer = Writer(db, recipe, settings.cache_mb * 10**6)
    due = time.monotonic()

    def work(records: Sequence[Record]) -> list[Outgoing]:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _EXPIRY_SECONDS
            expire(db)
        writer.add([_outdated(record, recipe) or decode(record.data, Weighted) for record in records])
        return []

    return work


def _outdated(record: Record, recipe: Recipe) -> Weighted | None:
    """A message that another recipe made, recomputed from its text."""
    head = decode(record.data, Envelope)
    return None if head.fingerprint == recipe.fingerprint else recompute(head.filing, recipe)
