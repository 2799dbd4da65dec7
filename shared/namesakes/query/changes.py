"""Read the change feed by cursor."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, or_, select

from namesakes.errors import Invalid
from namesakes.query.lookup import bounded, find_name, find_person
from namesakes.store.database import Database
from namesakes.store.feed import head
from namesakes.store.views import changes

MOST_CHANGES = 10_000  # read at once


@dataclass(frozen=True)
class Change:
    """A row of the view `changes`. From `external_id` on, the fields are as they are now."""

    change_id: int
    changed_at: datetime
    kind: str
    cause: str
    correction_id: int | None
    name_id: int
    name: str | None
    person_id: int
    from_id: int | None
    page_id: int | None
    external_id: str | None
    current_person_id: int | None
    url: str | None
    title: str | None
    snippet: str | None
    fetched_at: datetime | None
    mention: str | None
    confidence: float | None
    copy_of: str | None
    alert: bool


@dataclass(frozen=True)
class Changes:
    entries: list[Change]
    cursor: int  # to resume after
    more: bool


def read_changes(
    db: Database,
    after: int = 0,
    limit: int = 1000,
    *,
    name: str | None = None,
    person_id: int | None = None,
    alerts: bool = False,
) -> Changes:
    """The entries after a cursor, the oldest first. The new cursor also passes what a filter left out."""
    if not 1 <= limit <= MOST_CHANGES:
        raise Invalid(f"Read from 1 to {MOST_CHANGES:,} changes at once.")
    where: list[ColumnElement[bool]] = [changes.c.alert] if alerts else []
    with db.read() as connection:
        last = head(connection)
        if not 0 <= after <= last:
            raise Invalid(f"The cursor {after} is not from this feed, which runs from 0 to {last}.")
        if name is not None:
            where.append(changes.c.name_id == find_name(connection, name).id)
        if person_id is not None:
            person = find_person(connection, person_id)
            ids = (person.id, bounded(person_id))
            concerned = changes.c["person_id", "from_id", "current_person_id"]
            where += [changes.c.name_id == person.name_id, or_(*(column.in_(ids) for column in concerned))]
        query = select(changes).where(changes.c.change_id > after, *where).order_by(changes.c.change_id)
        entries = [Change(*row) for row in connection.execute(query.limit(limit + 1))]
    more = len(entries) > limit
    return Changes(entries[:limit], entries[limit - 1].change_id if more else last, more)
