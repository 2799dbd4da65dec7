"""Look at the rejects, and replay them after a fix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import zstandard
from sqlalchemy import ColumnElement, func, select, true, tuple_

from namesakes.accounts.outcomes import Outcome, isolate
from namesakes.messages import Envelope, decode
from namesakes.pipeline.local import Summary, run
from namesakes.pipeline.weighter import recompute
from namesakes.records import Origin, Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.tables import rejects
from namesakes.store.writer import Writer

_ORDER = rejects.c.source, rejects.c.position, rejects.c.id
_CHUNK = 50


class Reason(NamedTuple):
    reason: str
    total: int
    examples: list[tuple[Origin, str]]  # each with its detail


def reasons(db: Database, reason: str | None, examples: int) -> list[Reason]:
    """The commonest first."""
    totals = select(rejects.c.reason, func.count()).where(_for(reason)).group_by(rejects.c.reason)
    first = select(rejects.c.source, rejects.c.position, rejects.c.detail).order_by(*_ORDER).limit(examples)
    with db.read() as connection:
        return [
            Reason(
                why,
                total,
                [(Origin(s, p), detail) for s, p, detail in connection.execute(first.where(_for(why)))],
            )
            for why, total in connection.execute(totals.order_by(func.count().desc(), rejects.c.reason)).all()
        ]


def rejected_records(db: Database, reason: str | None) -> Iterator[Record]:
    """The input records that were kept whole, as they were sent."""
    return (record for _, record in _stored(db, _for(reason) & (rejects.c.stage == "extractor")))


def replay(db: Database, settings: Settings, reason: str | None) -> Summary:
    """Put rejects through the pipeline again. Those that now pass leave the table."""
    summary = run(rejected_records(db, reason), db, settings)
    writer = Writer(db, summary.recipe, settings.cache_mb * 10**6)

    def store(records: Sequence[Record]) -> None:
        writer.add([recompute(decode(record.data, Envelope).filing, summary.recipe) for record in records])

    for id_, record in _stored(db, _for(reason) & (rejects.c.stage != "extractor")):
        _, failed = isolate(store, [record])
        summary.count(Outcome(record.origin, id_, record.stamp), failed[0][1] if failed else None)
        if not failed:
            _delete(db, rejects.c.id == id_)
    return summary


def discard(db: Database, reason: str | None) -> int:
    return _delete(db, _for(reason))


def _delete(db: Database, condition: ColumnElement[bool]) -> int:
    with db.write() as connection:
        return connection.execute(rejects.delete().where(condition)).rowcount


def _for(reason: str | None) -> ColumnElement[bool]:
    return rejects.c.reason == reason if reason else true()


def _stored(db: Database, condition: ColumnElement[bool]) -> Iterator[tuple[bytes, Record]]:
    """Read in chunks, with no transaction left open while the caller writes."""
    first = query = select(rejects).where(condition, rejects.c.whole).order_by(*_ORDER).limit(_CHUNK)
    while True:
        with db.read() as connection:
            rows = connection.execute(query).all()
        if not rows:
            return
        for row in rows:
            origin = Origin(row.source, row.position, row.edition)
            yield row.id, Record(origin, zstandard.decompress(row.data), row.stamp)
        query = first.where(tuple_(*_ORDER) > (row.source, row.position, row.id))
