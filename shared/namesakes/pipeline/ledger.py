"""Account for every record once, however often it is delivered."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

import zstandard
from sqlalchemy import Connection, select

from namesakes.errors import Rejected
from namesakes.pipeline.outcomes import Outcome, Reject, StageName, record_id
from namesakes.records import Record
from namesakes.store.database import Database, insert, upsert
from namesakes.store.tables import gone, rejects, sources

FILED = "filed"


def settle(db: Database, outcomes: Sequence[Outcome], *, count: bool = True) -> None:
    """Count input records, keep those rejected, and note the URLs that are gone."""
    by_source = defaultdict(list)
    for outcome in outcomes if count else ():
        by_source[outcome.origin.source, outcome.origin.edition].append(outcome)
    with db.write() as connection:
        for source, edition in sorted(by_source):
            _count(connection, _printable(source), edition, by_source[source, edition])
        _keep(connection, [outcome.reject for outcome in outcomes if outcome.reject])
        _note_gone(connection, [notice for outcome in outcomes for notice in outcome.gone])


def keep_rejects(db: Database, stage: StageName, faults: Sequence[tuple[Record, Rejected]]) -> None:
    if faults:
        with db.write() as connection:
            _keep(connection, [Reject(stage, record, fault) for record, fault in faults])


def counts(connection: Connection) -> Counter[str]:
    """How many input records were `FILED`, and how many were skipped for each reason."""
    totals: Counter[str] = Counter()
    for row in connection.scalars(select(sources.c.counts)):
        totals.update(row)
    return totals


def _count(connection: Connection, source: str, edition: str, outcomes: Sequence[Outcome]) -> None:
    first = insert(connection, sources).values(source=source, edition=edition, counted_to=-1, counts={})
    connection.execute(first.on_conflict_do_nothing())
    ours = (sources.c.source == source) & (sources.c.edition == edition)
    row = connection.execute(select(sources).where(ours).with_for_update()).one()

    passed = [outcome for outcome in outcomes if not outcome.reject]
    mended = _clear_rejects(connection, source, passed) if passed else set()
    new = {o.id: o for o in passed if o.origin.position > row.counted_to or o.id in mended}
    totals = Counter(row.counts) + Counter(outcome.skipped or FILED for outcome in new.values())
    furthest = max(row.counted_to, *(outcome.origin.position for outcome in outcomes))
    connection.execute(sources.update().where(ours).values(counted_to=furthest, counts=totals))


def _clear_rejects(connection: Connection, source: str, passed: Sequence[Outcome]) -> set[bytes]:
    """Drop the rejects whose records have now passed, and return their IDs."""
    positions = [outcome.origin.position for outcome in passed]
    nearby = (rejects.c.source == source) & rejects.c.position.between(min(positions), max(positions))
    mended = set(connection.scalars(select(rejects.c.id).where(nearby))) & {outcome.id for outcome in passed}
    if mended:
        connection.execute(rejects.delete().where(rejects.c.id.in_(mended)))
    return mended


def _keep(connection: Connection, refused: Iterable[Reject]) -> None:
    rows = {
        (id_ := record_id(stage, record)): {
            "id": id_,
            "stage": stage,
            "source": _printable(record.origin.source),
            "edition": record.origin.edition,
            "position": record.origin.position,
            "reason": fault.reason,
            "detail": _printable(fault.detail),
            "stamp": record.stamp,
            "whole": record.fault is None,
            "data": zstandard.compress(record.data, 1),
        }
        for stage, record, fault in refused
    }
    if rows:
        connection.execute(upsert(connection, rejects, "id"), [rows[id_] for id_ in sorted(rows)])


def _note_gone(connection: Connection, notices: Iterable[tuple[bytes, datetime]]) -> None:
    if latest := dict(sorted(notices)):
        noting = insert(connection, gone)
        newer = noting.excluded.gone_at
        connection.execute(
            noting.on_conflict_do_update(
                index_elements=["url_key"], set_={"gone_at": newer}, where=gone.c.gone_at < newer
            ),
            [{"url_key": key, "gone_at": time} for key, time in latest.items()],
        )


def _printable(text: str) -> str:
    """PostgreSQL takes no NUL and no lone surrogate, and a reject must always be storable."""
    return text.replace("\0", "").encode(errors="backslashreplace").decode()
