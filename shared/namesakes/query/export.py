"""`current_clusters`, whole or in part, as JSON Lines or CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import select

from namesakes.query.lookup import find_name, find_person
from namesakes.store.database import Database
from namesakes.store.views import current_clusters

Rows = Iterable[dict[str, Any]]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Where a cell may start: at the start, or after a semicolon if the spreadsheet takes that for the separator.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def export_rows(
    db: Database, person_id: int | None = None, name: str | None = None
) -> Iterator[dict[str, Any]]:
    """All from one snapshot."""
    query = select(current_clusters).order_by(*current_clusters.c["name", "person_id", "page_id"])
    with db.read() as connection:
        if person_id is not None:
            query = query.where(current_clusters.c.person_id == find_person(connection, person_id).id)
        if name is not None:
            query = query.where(current_clusters.c.name == find_name(connection, name).name)
        for row in connection.execute(query.execution_options(yield_per=2000)):
            yield row._asdict()


def as_json_lines(rows: Rows) -> Iterator[bytes]:
    return (msgspec.json.encode(row) + b"\n" for row in rows)


def as_csv(rows: Rows) -> Iterator[bytes]:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    rows = iter(rows)
    first = next(rows, None)  # so that a bad request fails before the header is written
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for cells in chain([current_clusters.c.keys()], (row.values() for row in chain([first], rows) if row)):
        writer.writerow(map(_cell, cells))
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", _CONTROLS.sub(" ", value))
    return value.isoformat() if isinstance(value, datetime) else value
