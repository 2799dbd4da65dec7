"""Where to start, for a user who has typed no name yet."""

from sqlalchemy import func, select

from namesakes.store.database import Database
from namesakes.store.feed import head
from namesakes.store.tables import feed, names

_WINDOW = 10_000  # of the latest entries, so that this takes no longer as the database grows


def recent_names(db: Database, limit: int = 40) -> list[str]:
    """The names that changed last."""
    with db.read() as connection:
        latest = (
            select(feed.c.name_id, func.max(feed.c.id).label("last"))
            .where(feed.c.id > head(connection) - _WINDOW)
            .group_by(feed.c.name_id)
            .subquery()
        )
        query = select(names.c.name).join(latest, latest.c.name_id == names.c.id)
        query = query.where(names.c.name.is_not(None)).order_by(latest.c.last.desc())
        return list(connection.scalars(query.limit(limit)))
