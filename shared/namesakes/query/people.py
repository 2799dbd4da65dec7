"""The people who bear a name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, func, select

from namesakes.errors import NamesakesError
from namesakes.extract.document import Document
from namesakes.messages import Role, Vector, decode
from namesakes.names.name import Name
from namesakes.query.terms import spell
from namesakes.store.database import Database
from namesakes.store.tables import contents, names, pages

_SAMPLE = 12  # pages that a person's terms are drawn from
_TERMS = 6
_TOP_PAGES = 3


class Person(NamedTuple):
    id: int
    page_count: int
    terms: list[str]
    top_pages: list[tuple[str, str]]  # title and URL


class Bearers(NamedTuple):
    name: str
    total: int
    people: list[Person]  # those with the most pages first


def find_people(db: Database, name: Name, limit: int) -> Bearers:
    """People with only pages that never spell the name are left out."""
    with db.read() as connection:
        row = connection.execute(select(names).where(names.c.key == name.key)).one_or_none()
        if row is None or row.name is None:
            raise NamesakesError(f"{name.spelling} is neither watched nor on any stored page.")
        sizes = connection.execute(
            select(pages.c.person_id, func.count())
            .where(pages.c.name_id == row.id)
            .group_by(pages.c.person_id)
            .having(func.count().filter(pages.c.mention != Role.ABSENT.value) > 0)
            .order_by(func.count().desc(), pages.c.person_id)
        ).all()
        return Bearers(row.name, len(sizes), [_person(connection, *size) for size in sizes[:limit]])


def _person(connection: Connection, person_id: int, page_count: int) -> Person:
    best = pages.c.mention != Role.ABOUT.value, pages.c.confidence.desc(), pages.c.id
    query = select(pages.c.title, pages.c.url, contents).join(contents).where(pages.c.person_id == person_id)
    rows = connection.execute(query.order_by(*best).limit(_SAMPLE)).all()
    texts = [Document.unpack(row.document).text for row in rows[:_TOP_PAGES]]
    terms = _telling_terms([decode(row.vector, Vector) for row in rows], texts)
    return Person(person_id, page_count, terms, [(row.title, row.url) for row in rows[:_TOP_PAGES]])


def _telling_terms(vectors: Sequence[Vector], texts: Sequence[str]) -> list[str]:
    """The heaviest units that the pages share, without two that have a word in common."""
    units, which, counts = np.unique(
        np.concatenate([vector.hashes for vector in vectors]), return_inverse=True, return_counts=True
    )
    weights = np.concatenate([vector.weights / np.linalg.norm(vector.weights) for vector in vectors])
    ranked = units[np.argsort(-np.bincount(which, weights) * counts, kind="stable")[: 8 * _TERMS]]
    spellings = spell(ranked, texts)
    terms: list[str] = []
    used: set[str] = set()
    for term in filter(None, map(spellings.get, ranked.tolist())):
        if used.isdisjoint(words := term.casefold().split()):
            terms.append(term)
            used.update(words)
    return terms[:_TERMS]
