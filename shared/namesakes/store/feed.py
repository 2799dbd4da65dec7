"""Write the change feed. An entry holds IDs and a cause, and never content."""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, select

from namesakes.store.database import insert
from namesakes.store.tables import counters, feed

_COUNTER = "feed"


class Kind(StrEnum):
    PERSON_CREATED = "person_created"
    MERGED = "merged"
    SPLIT = "split"
    PERSON_ERASED = "person_erased"
    PAGE_ADDED = "page_added"
    PAGE_UPDATED = "page_updated"
    PAGE_MOVED = "page_moved"
    PAGE_GONE = "page_gone"
    PAGE_ERASED = "page_erased"
    PINNED = "pinned"
    UNPINNED = "unpinned"


class Cause(StrEnum):
    CRAWL = "crawl"
    CORRECTION = "correction"
    UNDO = "undo"
    ERASURE = "erasure"
    RETENTION = "retention"
    REINDEX = "reindex"


class Event(NamedTuple):
    kind: Kind
    name_id: int
    person_id: int
    page_id: int | None = None
    from_id: int | None = None  # the person whom the page or pages left
    correction_id: int | None = None


def append(connection: Connection, cause: Cause, events: Sequence[Event]) -> None:
    """Call it last in a transaction.

    The counter's row stays locked until the commit, so entries become visible in the order of their
    numbers, with no gaps. A sequence would promise neither.
    """
    if not events:
        return
    counting = insert(connection, counters).values(key=_COUNTER, value=len(events))
    counting = counting.on_conflict_do_update(
        index_elements=["key"], set_={"value": counters.c.value + len(events)}
    )
    last = connection.execute(counting.returning(counters.c.value)).scalar_one()
    shared = {"changed_at": datetime.now(UTC), "cause": cause.value}
    connection.execute(
        feed.insert(),
        [
            {**event._asdict(), **shared, "id": number, "kind": event.kind.value}
            for number, event in enumerate(events, last - len(events) + 1)
        ],
    )


def head(connection: Connection) -> int:
    """The number of the latest entry."""
    return connection.scalar(select(counters.c.value).where(counters.c.key == _COUNTER)) or 0
