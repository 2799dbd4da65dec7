"""The people who bear a name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from namesakes.extract.document import Document
from namesakes.messages import Role, Vector, decode
from namesakes.query.articles import article_of
from namesakes.query.lookup import bounded, find_name, find_person
from namesakes.query.profile import Item, Source, commonest, organisations_and_places, passages, telling_terms
from namesakes.store.database import Database
from namesakes.store.tables import contents, external_ids, pages
from namesakes.store.views import pins

_SAMPLE = 8  # pages that a person's terms, organisations and places are drawn from
_TOP_PAGES = 3
_LABEL = 3  # terms

# The most telling first: about the person, no copy, and surely theirs.
_PAGES = (
    select(*pages.c["id", "title", "url", "fetched_at"])
    .where(pages.c.person_id == bindparam("person"))
    .order_by(
        pages.c.mention != Role.ABOUT.value,
        pages.c.mention != Role.LISTED.value,
        pages.c.copy_of.is_not(None),
        pages.c.confidence.desc(),
        pages.c.url_key,
    )
)
_CONTENTS = select(contents).where(contents.c.page_id.in_(bindparam("ids", expanding=True)))


@dataclass(frozen=True)
class TopPage:
    page_id: int
    title: str
    url: str


@dataclass(frozen=True)
class Profile:
    organisations: list[Item]
    places: list[Item]
    sites: list[Item]
    timeline: dict[date, int]  # pages by the day on which they were fetched


@dataclass(frozen=True)
class Person:
    person_id: int
    name: str
    label: str
    article: str | None  # on Wikipedia
    external_ids: list[str]  # pinned to them
    pages: int
    first_seen: datetime
    last_seen: datetime
    terms: list[Item]
    top_pages: list[TopPage]
    profile: Profile | None

    @property
    def other_terms(self) -> list[Item]:
        """Those that are not in the label."""
        return self.terms if self.article else self.terms[_LABEL:]


@dataclass(frozen=True)
class Bearers:
    """People with only pages that never spell the name are left out; `absent_pages` counts those."""

    name: str
    watched_since: datetime | None
    external_ids: list[str]  # of the watchlist's rows, pinned or not
    total: int
    pages: int
    absent_pages: int
    people: list[Person]  # those with the most pages first

    @property
    def why_empty(self) -> str:
        if self.absent_pages:
            return "Pages are filed under this name, but none of them spells it."
        return "This name is watched, and has no pages yet."


def find_people(db: Database, name: str, limit: int = 20, offset: int = 0, profiles: bool = True) -> Bearers:
    with db.read() as connection:
        row = find_name(connection, name)
        spelled = func.count().filter(pages.c.mention != Role.ABSENT.value)
        sizes = connection.execute(
            select(pages.c.person_id, func.count(), spelled)
            .where(pages.c.name_id == row.id)
            .group_by(pages.c.person_id)
        ).all()
        counted = sorted((-size, id_) for id_, size, spelling in sizes if spelling)
        total_pages = -sum(size for size, _ in counted)
        shown = [id_ for _, id_ in counted[bounded(offset) :][: bounded(limit)]]
        return Bearers(
            row.name,
            row.watched_since,
            watchlist_ids(connection, row.id),
            len(counted),
            total_pages,
            sum(size for _, size, _ in sizes) - total_pages,
            describe(connection, row.name, shown, profiles),
        )


def get_person(db: Database, person_id: int) -> Person:
    """A retired ID gives whoever now holds most of its pages."""
    with db.read() as connection:
        row = find_person(connection, person_id)
        return describe(connection, row.name, [row.id])[0]


def watchlist_ids(connection: Connection, name_id: int) -> list[str]:
    query = select(external_ids.c.external_id).where(external_ids.c.name_id == name_id)
    return sorted(connection.scalars(query))


def describe(connection: Connection, name: str, ids: Sequence[int], profiles: bool = True) -> list[Person]:
    pinned = connection.execute(select(pins.c.person_id, pins.c.external_id).where(pins.c.name == name)).all()
    people = []
    for id_ in ids:
        rows = connection.execute(_PAGES, {"person": id_}).all()
        sources = _sources(connection, [row.id for row in rows[:_SAMPLE]])
        terms, article = telling_terms(sources), article_of([source.vector for source in sources])
        label = article or ", ".join(term.text for term in terms[:_LABEL]) or rows[0].title or rows[0].url
        people.append(
            Person(
                id_,
                name,
                label,
                article,
                sorted(external_id for owner, external_id in pinned if owner == id_),
                len(rows),
                min(row.fetched_at for row in rows),
                max(row.fetched_at for row in rows),
                terms,
                [TopPage(row.id, row.title, row.url) for row in rows[:_TOP_PAGES]],
                _profile(name, rows, sources) if profiles else None,
            )
        )
    return people


def _sources(connection: Connection, ids: list[int]) -> list[Source]:
    rows = sorted(connection.execute(_CONTENTS, {"ids": ids}), key=lambda row: ids.index(row.page_id))
    return [
        Source(id_, decode(vector, Vector), passages(Document.unpack(text))) for id_, vector, text in rows
    ]


def _profile(name: str, rows: Sequence[Row[Any]], sources: Sequence[Source]) -> Profile:
    from namesakes.intake.urls import host

    return Profile(
        *organisations_and_places(sources, name),
        commonest(Item(host(row.url).removeprefix("www."), row.id) for row in rows),
        dict(sorted(Counter(row.fetched_at.date() for row in rows).items())),
    )
