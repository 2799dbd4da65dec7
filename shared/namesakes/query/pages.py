"""Pages, as `current_clusters` has them, and their stored text."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from namesakes.extract.document import Document
from namesakes.query.lookup import bounded, find_page, find_person
from namesakes.store.database import Database
from namesakes.store.tables import contents, pages
from namesakes.store.views import current_clusters


@dataclass(frozen=True)
class Page:
    """A row of `current_clusters`."""

    name: str
    person_id: int
    url: str
    title: str
    snippet: str
    fetched_at: datetime
    mention: str
    gone_at: datetime | None
    confidence: float | None
    copy_of: str | None
    matched_by: str | None
    page_id: int
    external_id: str | None


def get_page(db: Database, page: int | str, name: str | None = None) -> Page:
    with db.read() as connection:
        id_ = find_page(connection, page, name).id
        return read_pages(connection, [id_])[id_]


def pages_of(db: Database, person_id: int, limit: int = 50, offset: int = 0) -> list[Page]:
    """The newest first."""
    with db.read() as connection:
        theirs = select(pages.c.id).where(pages.c.person_id == find_person(connection, person_id).id)
        newest = theirs.order_by(pages.c.fetched_at.desc(), pages.c.confidence.desc(), pages.c.id)
        ids = connection.scalars(newest.limit(bounded(limit)).offset(bounded(offset))).all()
        found = read_pages(connection, ids)
    return [found[id_] for id_ in ids]


def stored_text(db: Database, page: int | str, name: str | None = None) -> str:
    """The title, snippet, description and body that were kept, whatever the site has done since."""
    with db.read() as connection:
        document = read_document(connection, find_page(connection, page, name).id)
    head = document.text[: document.body_at].split("\n\n")
    return "\n\n".join(filter(None, [*head, document.body]))


def read_pages(connection: Connection, ids: Collection[int]) -> dict[int, Page]:
    rows = connection.execute(select(current_clusters).where(current_clusters.c.page_id.in_(ids)))
    return {row.page_id: Page(*row) for row in rows}


def read_document(connection: Connection, page_id: int) -> Document:
    query = select(contents.c.document).where(contents.c.page_id == page_id)
    return Document.unpack(connection.execute(query).scalar_one())
