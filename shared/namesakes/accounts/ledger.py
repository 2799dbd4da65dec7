"""Account for every record once, however often it is delivered."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import zstandard
from sqlalchemy import Connection, Row, select

from namesakes.accounts.outcomes import Outcome, Reject, StageName, record_id
from namesakes.accounts.screening import refused
from namesakes.errors import Rejected
from namesakes.records import Origin, Record
from namesakes.store import feed
from namesakes.store.database import Database, chunks, insert, upsert
from namesakes.store.tables import gone, pages, rejects, sources

FILED = "filed"
_CHUNK = 50  # rejects in memory at once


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


def drop_refused_rejects(db: Database) -> int:
    """Delete the rejects that were erased or have expired. Input records among them then count as skipped."""
    dropped, last = 0, b""
    while True:
        with db.read() as connection:
            query = select(rejects).where(rejects.c.id > last).order_by(rejects.c.id).limit(_CHUNK)
            if not (rows := connection.execute(query).all()):
                return dropped
            records = [
                (
                    row.stage,
                    Record(Origin(row.source, row.position), zstandard.decompress(row.data), row.stamp),
                )
                for row in rows
            ]
            reasons = refused(connection, records)
        last = rows[-1].id
        for row, reason in zip(rows, reasons, strict=True):
            if reason:
                dropped += _drop(db, row, reason)


def counts(connection: Connection) -> Counter[str]:
    """How many input records were `FILED`, and how many were skipped for each reason."""
    totals: Counter[str] = Counter()
    for row in connection.scalars(select(sources.c.counts)):
        totals.update(row)
    return totals


def _count(connection: Connection, source: str, edition: str, outcomes: Sequence[Outcome]) -> None:
    latest = max(outcome.stamp for outcome in outcomes)
    first = insert(connection, sources).values(
        source=source, edition=edition, counted_to=-1, latest=latest, counts={}
    )
    connection.execute(first.on_conflict_do_nothing())
    ours = (sources.c.source == source) & (sources.c.edition == edition)
    row = connection.execute(select(sources).where(ours).with_for_update()).one()

    # Kafka keeps a record's stamp, so a later one at a counted offset means that the topic was made anew.
    renewed = not edition and any(
        o.origin.position <= row.counted_to and o.stamp > row.latest for o in outcomes
    )
    counted_to = -1 if renewed else row.counted_to
    passed = [outcome for outcome in outcomes if not outcome.reject]
    mended = _clear_rejects(connection, source, passed) if passed else set()
    new = {o.id: o for o in passed if o.origin.position > counted_to or o.id in mended}
    connection.execute(
        sources.update()
        .where(ours)
        .values(
            counted_to=max(counted_to, *(outcome.origin.position for outcome in outcomes)),
            latest=max(latest, row.latest),
            counts=Counter(row.counts) + Counter(outcome.skipped or FILED for outcome in new.values()),
        )
    )


def _drop(db: Database, reject: Row[Any], reason: str) -> int:
    ours = (sources.c.source == reject.source) & (sources.c.edition == reject.edition)
    with db.write() as connection:
        totals = connection.scalar(select(sources.c.counts).where(ours).with_for_update())
        dropped = connection.execute(rejects.delete().where(rejects.c.id == reject.id)).rowcount
        if dropped and totals is not None and reject.stage == "extractor":
            connection.execute(
                sources.update().where(ours).values(counts=Counter(totals) + Counter([reason]))
            )
    return dropped


def _clear_rejects(connection: Connection, source: str, passed: Sequence[Outcome]) -> set[bytes]:
    """Drop the rejects whose records have now passed, and return their IDs."""
    positions = [outcome.origin.position for outcome in passed]
    nearby = (rejects.c.source == source) & rejects.c.position.between(min(positions), max(positions))
    mended = set(connection.scalars(select(rejects.c.id).where(nearby))) & {outcome.id for outcome in passed}
    if mended:
        connection.execute(rejects.delete().where(rejects.c.id.in_(mended)))
    return mended


def _keep(connection: Connection, faulty: Sequence[Reject]) -> None:
    reasons = refused(connection, [(stage, record) for stage, record, _ in faulty])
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
        for (stage, record, fault), reason in zip(faulty, reasons, strict=True)
        if not reason
    }
    if rows:
        connection.execute(upsert(connection, rejects, "id"), [rows[id_] for id_ in sorted(rows)])


def _note_gone(connection: Connection, notices: Iterable[tuple[bytes, datetime]]) -> None:
    if latest := dict(sorted(notices)):
        noting = insert(connection, gone)
        newer = noting.excluded.gone_at
        known = {event.page_id for event in _gone_pages(connection, latest)}
        connection.execute(
            noting.on_conflict_do_update(
                index_elements=["url_key"], set_={"gone_at": newer}, where=gone.c.gone_at < newer
            ),
            [{"url_key": key, "gone_at": time} for key, time in latest.items()],
        )
        news = sorted(event for event in _gone_pages(connection, latest) if event.page_id not in known)
        feed.append(connection, feed.Cause.CRAWL, news)


def _gone_pages(connection: Connection, keys: Iterable[bytes]) -> Iterator[feed.Event]:
    later = (gone.c.url_key == pages.c.url_key) & (gone.c.gone_at > pages.c.fetched_at)
    query = select(*pages.c["name_id", "person_id", "id"]).join(gone, later)
    for some in chunks(keys):
        for row in connection.execute(query.where(pages.c.url_key.in_(some))):
            yield feed.Event(feed.Kind.PAGE_GONE, *row)


def _printable(text: str) -> str:
    """PostgreSQL takes no NUL and no lone surrogate, and a reject must always be storable."""
    return text.replace("\0", "").encode(errors="backslashreplace").decode()
