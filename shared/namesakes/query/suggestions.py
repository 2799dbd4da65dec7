"""Pairs of people who may be one, for a user to merge or keep apart."""

from dataclasses import dataclass

from sqlalchemy import or_, select

from namesakes.query.lookup import bounded, find_name, find_person
from namesakes.query.people import Person, describe
from namesakes.store.database import Database
from namesakes.store.tables import suggestions
from namesakes.store.views import people


@dataclass(frozen=True)
class Suggestion:
    person: Person
    other: Person
    score: float  # how near they came to merging


def find_suggestions(db: Database, of: str | int, limit: int = 10, offset: int = 0) -> list[Suggestion]:
    """For a name, or for a person given by ID. The likeliest first."""
    pair = suggestions.c["person_id", "other_id"]
    counted = (select(people.c.person_id).where(people.c.person_id == id_).exists() for id_ in pair)
    query = select(*pair, suggestions.c.score).where(*counted).order_by(suggestions.c.score.desc(), *pair)
    with db.read() as connection:
        if isinstance(of, str):
            row = find_name(connection, of)
            query = query.where(suggestions.c.name_id == row.id)
        else:
            row = find_person(connection, of)
            query = query.where(suggestions.c.name_id == row.name_id, or_(*(id_ == row.id for id_ in pair)))
        found = connection.execute(query.limit(bounded(limit)).offset(bounded(offset))).all()
        ids = sorted({id_ for each in found for id_ in each[:2]})
        described = dict(zip(ids, describe(connection, row.name, ids), strict=True))
    return [Suggestion(described[each.person_id], described[each.other_id], each.score) for each in found]
