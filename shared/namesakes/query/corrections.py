"""Who corrected what, and when."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, select

from namesakes.errors import NotFound
from namesakes.query.lookup import bounded, find_name
from namesakes.store.database import Database
from namesakes.store.rules import Verdict
from namesakes.store.views import correction_log


@dataclass(frozen=True)
class Correction:
    """The people are given by the IDs that they had when it was made."""

    correction_id: int
    name: str
    kind: Verdict
    person_id: int
    other_id: int | None
    external_id: str | None
    pages: int
    made_by: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None

    @property
    def summary(self) -> str:
        person = f"person {self.person_id}"
        return {
            Verdict.MERGE: f"merged {person} and person {self.other_id}",
            Verdict.SEPARATE: f"kept {person} apart from person {self.other_id}",
            Verdict.SPLIT: f"split {self.pages} {'page' if self.pages == 1 else 'pages'} off {person}",
            Verdict.EXCLUDE: f"said that a page is not about {person}",
            Verdict.LISTED: f"said that a page of {person} is about several people",
            Verdict.PIN: f"pinned {self.external_id} to {person}",
        }[self.kind]

    def __str__(self) -> str:
        return f"correction {self.correction_id} ({self.made_by} {self.summary} on {self.made_at:%Y-%m-%d})"


def list_corrections(
    db: Database, name: str | None = None, limit: int = 50, offset: int = 0
) -> list[Correction]:
    """The latest first."""
    with db.read() as connection:
        where = [correction_log.c.name == find_name(connection, name).name] if name else []
        return read_corrections(connection, *where, limit=limit, offset=offset)


def get_correction(db: Database, correction_id: int) -> Correction:
    with db.read() as connection:
        return find_correction(connection, correction_id)


def find_correction(connection: Connection, correction_id: int) -> Correction:
    for found in read_corrections(connection, correction_log.c.correction_id == bounded(correction_id)):
        return found
    raise NotFound(f"There is no correction {correction_id}.")


def read_corrections(
    connection: Connection, *where: ColumnElement[bool], limit: int = 50, offset: int = 0
) -> list[Correction]:
    query = select(correction_log).where(*where).order_by(correction_log.c.correction_id.desc())
    rows = connection.execute(query.limit(bounded(limit)).offset(bounded(offset)))
    return [replace(Correction(*row), kind=Verdict(row.kind)) for row in rows]
