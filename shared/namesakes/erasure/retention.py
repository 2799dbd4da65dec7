"""Keep pages for a limited time. The period is in the database, so that every writer obeys the same one."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from namesakes.accounts.ledger import drop_refused_rejects
from namesakes.erasure.deleting import delete_pages
from namesakes.errors import Invalid
from namesakes.store.database import Database
from namesakes.store.feed import Cause
from namesakes.store.properties import set_property
from namesakes.store.refusals import retention_cutoff
from namesakes.store.tables import gone, pages

MOST_DAYS = 36_500


def older_than(db: Database, days: int) -> int:
    """How many pages a period would delete now."""
    old = pages.c.fetched_at < datetime.now(UTC) - timedelta(_checked(days))
    with db.read() as connection:
        return connection.execute(select(func.count()).where(old)).scalar_one()


def set_retention(db: Database, days: int | None) -> None:
    """With None, pages are kept for ever."""
    with db.write(alone=True) as connection:
        set_property(connection, "retention_days", 0 if days is None else _checked(days))


def expire(db: Database) -> int:
    """Delete the pages, rejects and 404s that are past the period, if any. Returns how many pages."""
    with db.read() as connection:
        cutoff = retention_cutoff(connection)
    if cutoff is None:
        return 0
    drop_refused_rejects(db)
    deleted = delete_pages(db, pages.c.fetched_at < cutoff, Cause.RETENTION)
    with db.write() as connection:
        connection.execute(gone.delete().where(gone.c.gone_at < cutoff))
    db.scrub()
    return deleted


def _checked(days: int) -> int:
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A retention period is from 1 to {MOST_DAYS:,} days.")
    return days
