"""Delete pages through the writer, so that their names are clustered again and the feed says so."""

from sqlalchemy import ColumnElement, select, tuple_

from namesakes.store.database import Database, chunks
from namesakes.store.feed import Cause
from namesakes.store.tables import corrected_pages, corrections, names, pages
from namesakes.store.writer import NAMES_AT_ONCE, Writer


def delete_pages(db: Database, condition: ColumnElement[bool], cause: Cause) -> int:
    """Delete the pages that meet a condition once their name is locked, and return how many."""
    with db.read() as connection:
        keys = connection.scalars(select(names.c.key).join(pages).where(condition).distinct()).all()
    deleted = 0
    for some in chunks(keys, NAMES_AT_ONCE):
        with Writer.as_recorded(db).change(some, cause) as (connection, dossiers):
            doomed = select(names.c.key, pages.c.url_key).join(pages).where(condition, names.c.key.in_(some))
            for key, url_key in connection.execute(doomed).all():
                dossiers[key].remove(url_key)
                deleted += 1
            if cause is Cause.ERASURE:  # a page that has only expired may return, and is then bound again
                theirs = select(corrections.c.id, pages.c.url_key).select_from(pages).join(names)
                theirs = theirs.join(corrections).where(condition, names.c.key.in_(some))
                bound = tuple_(*corrected_pages.c["correction_id", "url_key"])
                connection.execute(corrected_pages.delete().where(bound.in_(theirs)))
    return deleted
