"""All of `current_clusters`."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import select

from namesakes.store.database import Database
from namesakes.store.views import current_clusters


def export_rows(db: Database) -> Iterator[dict[str, Any]]:
    query = select(current_clusters).order_by(*current_clusters.c["name", "person_id", "page_id"])
    with db.read() as connection:
        for row in connection.execute(query.execution_options(yield_per=2000)):
            yield row._asdict()
