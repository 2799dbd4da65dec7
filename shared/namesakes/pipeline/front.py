"""The extractor and the weighter together, in this process or in several."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from namesakes.accounts.outcomes import Outcome, isolate
from namesakes.accounts.screening import screen
from namesakes.batching import batches
from namesakes.errors import Rejected
from namesakes.extract.naming import Naming
from namesakes.intake.mapping import load_mapping
from namesakes.messages import Extracted, Weighted
from namesakes.methods.recipe import Recipe
from namesakes.pipeline.extractor import extract
from namesakes.pipeline.weighter import weigh
from namesakes.records import Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.watchlist import LiveWatchlist

_RECORDS, _BYTES = 256, 4_000_000  # in a batch


class Prepared(NamedTuple):
    pages: list[Weighted]
    outcomes: list[Outcome]
    unweighed: list[tuple[Extracted, Rejected]]


class Front:
    """With `only`, pages are filed under those watched names alone, given by key."""

    def __init__(
        self, db: Database, settings: Settings, recipe: Recipe, only: frozenset[str] | None = None
    ) -> None:
        self._db = db
        self._recipe = recipe
        self._mapping = load_mapping(settings.format)
        self._watchlist = LiveWatchlist(db, only)
        self._discover_with = discovery_model(settings, recipe.ner_model)
        self._only_watched = only is not None

    def extract(self, records: Sequence[Record]) -> Iterator[tuple[list[Extracted], list[Outcome]]]:
        naming = Naming(self._watchlist.current(), self._discover_with, self._only_watched)
        for messages, outcomes in extract(records, self._mapping, naming, self._recipe):
            yield screen(self._db, messages, outcomes)

    def prepare(self, records: Sequence[Record]) -> Iterator[Prepared]:
        for extracted, outcomes in self.extract(records):
            pages, unweighed = isolate(partial(weigh, recipe=self._recipe), extracted)
            yield Prepared(pages, outcomes, unweighed)


def discovery_model(settings: Settings, ner_model: str | None) -> str | None:
    return (ner_model or "en_core_web_sm") if settings.discover else None


def prepare_all(
    records: Iterable[Record], db: Database, settings: Settings, recipe: Recipe, only: frozenset[str] | None
) -> Iterator[Prepared]:
    """In the order of the records, by `settings.jobs` processes."""
    front = Front(db, settings, recipe, only)
    work = batches(records, Record.size, _BYTES, _RECORDS)
    if settings.jobs == 1:
        return chain.from_iterable(map(front.prepare, work))

    from namesakes.pipeline.jobs import share

    there = partial(_prepare_there, settings, recipe, only)
    return chain.from_iterable(share(work, lambda batch: list(front.prepare(batch)), there, settings.jobs))


def _prepare_there(
    settings: Settings, recipe: Recipe, only: frozenset[str] | None, batch: list[Record]
) -> list[Prepared]:
    return list(_front_there(settings, recipe, only).prepare(batch))


@cache
def _front_there(settings: Settings, recipe: Recipe, only: frozenset[str] | None) -> Front:
    return Front(Database.open(settings), settings, recipe, only)
