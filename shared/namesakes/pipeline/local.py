"""The three stages with no Kafka."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from namesakes.accounts.ledger import keep_rejects, settle
from namesakes.accounts.outcomes import Outcome, StageName, isolate
from namesakes.erasure.retention import expire
from namesakes.errors import Rejected
from namesakes.messages import Extracted, Weighted, encode
from namesakes.methods.recipe import Recipe
from namesakes.names.name import Name
from namesakes.pipeline.front import Prepared, prepare_all
from namesakes.records import Origin, Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.recipes import recipe_for
from namesakes.store.watchlist import cover, watched_keys
from namesakes.store.writer import Writer

_RECORDS, _BYTES = 5_000, 60_000_000  # clustered at once
_OBJECTS = 3_000  # bytes that a page takes beside its text and vector


@dataclass
class Summary:
    """What became of the records of one run."""

    recipe: Recipe
    stored: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # the first reject for each reason
    earliest: datetime | None = None  # of the pages read

    def count(self, outcome: Outcome, later_fault: Rejected | None = None) -> None:
        if fault := outcome.reject.fault if outcome.reject else later_fault:
            self.rejected[fault.reason] += 1
            self.examples.setdefault(fault.reason, f"{outcome.origin}: {fault}")
        elif outcome.skipped:
            self.skipped[outcome.skipped] += 1
        else:
            self.stored += 1
        self.earliest = min(filter(None, (self.earliest, outcome.fetched_at)), default=None)


def run(
    records: Iterable[Record], db: Database, settings: Settings, *, only: frozenset[str] | None = None
) -> Summary:
    """Cluster records into the database. A record is counted only after its pages are stored.

    With `only`, this is a backfill of those watched names, which adds nothing to the database's counts.
    """
    recipe = recipe_for(db, settings)
    writer = Writer(db, recipe, settings.cache_mb * 10**6)
    summary = Summary(recipe)
    for pages, outcomes, unweighed in _gathered(prepare_all(records, db, settings, recipe, only)):
        _, unstored = isolate(writer.add, pages)
        faults = _keep(db, "weighter", unweighed) | _keep(db, "clusterer", unstored)
        settle(db, outcomes, count=only is None)
        for outcome in outcomes:
            summary.count(outcome, faults.get(outcome.origin))
        del pages, outcomes  # or they would stay in memory beside the next batch
    expire(db)
    return summary


def backfill(
    records: Iterable[Record], db: Database, settings: Settings, names: Sequence[Name] | None
) -> Summary:
    """File records under some watched names, or all, which are then covered from the earliest page read."""
    keys = watched_keys(db, names)
    summary = run(records, db, settings, only=keys)
    if summary.earliest:
        cover(db, keys, summary.earliest)
    return summary


def _gathered(batches: Iterable[Prepared]) -> Iterator[Prepared]:
    """Larger batches, as a name is clustered once a batch however many pages it gains."""
    gathered, size = Prepared([], [], []), 0
    for pages, outcomes, unweighed in batches:
        gathered.pages.extend(pages)
        gathered.outcomes.extend(outcomes)
        gathered.unweighed.extend(unweighed)
        size += sum(_OBJECTS + len(page.filing.document) + 36 * len(page.vector.hashes) for page in pages)
        size += sum(len(outcome.reject.record.data) for outcome in outcomes if outcome.reject)
        if size >= _BYTES or len(gathered.outcomes) >= _RECORDS:
            yield gathered
            gathered, size = Prepared([], [], []), 0
    yield gathered


def _keep(
    db: Database, stage: StageName, failed: Sequence[tuple[Extracted | Weighted, Rejected]]
) -> dict[Origin, Rejected]:
    """Reject messages as that stage's agent would, so that they are replayed alike."""
    faults = [(Record(m.filing.origin, encode(m), m.filing.version.fetched_at), fault) for m, fault in failed]
    keep_rejects(db, stage, faults)
    return {record.origin: fault for record, fault in faults}
