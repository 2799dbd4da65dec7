"""Make and undo corrections. Each binds the pages that are present once the name is locked."""

import getpass
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlalchemy import Connection, select

from namesakes.corrections.conflicts import contradicted
from namesakes.errors import Conflict, Invalid, NotFound
from namesakes.query.corrections import Correction, find_correction
from namesakes.query.lookup import find_page, find_person
from namesakes.store.database import Database
from namesakes.store.dossier import Dossier
from namesakes.store.feed import Cause, Event, Kind
from namesakes.store.rules import Rule, Verdict
from namesakes.store.tables import corrected_pages, corrections, external_ids, names
from namesakes.store.writer import Writer

MOST_PAGES = 10_000  # named in one split
_AUTHOR = 100  # characters


def merge(db: Database, person_id: int, other_id: int, by: str | None = None) -> Correction:
    """Two people are one."""
    with _about_person(db, person_id, by) as draft:
        ours, theirs = draft.two_people(person_id, other_id)
        return draft.make(Rule(Verdict.MERGE, ours + theirs, []), person_id, other_id)


def separate(db: Database, person_id: int, other_id: int, by: str | None = None) -> Correction:
    """Two people are not one, whatever a suggestion or a later page may say."""
    with _about_person(db, person_id, by) as draft:
        return draft.make(Rule(Verdict.SEPARATE, *draft.two_people(person_id, other_id)), person_id, other_id)


def split(db: Database, person_id: int, pages: Sequence[int | str], by: str | None = None) -> Correction:
    """Some of a person's pages are about one other person."""
    if not 0 < len(pages) <= MOST_PAGES:
        raise Invalid(f"Choose from 1 to {MOST_PAGES:,} pages to split off.")
    with _about_person(db, person_id, by) as draft:
        person = find_person(draft.connection, person_id)
        chosen = [find_page(draft.connection, page, person.name) for page in pages]
        if stranger := next((page for page in chosen if page.person_id != person.id), None):
            raise Conflict(f"Page {stranger.id} is with person {stranger.person_id}, not {person.id}.")
        return draft.part(Verdict.SPLIT, person.id, {page.url_key for page in chosen})


def exclude(db: Database, page_id: int, by: str | None = None) -> Correction:
    """A page is not about the person whom it is with."""
    with _about_page(db, page_id, by) as draft:
        page = find_page(draft.connection, page_id)
        return draft.part(Verdict.EXCLUDE, page.person_id, {page.url_key})


def mark_listed(db: Database, page_id: int, by: str | None = None) -> Correction:
    """A page is about several bearers of the name, so it must not join them."""
    with _about_page(db, page_id, by) as draft:
        page = find_page(draft.connection, page_id)
        return draft.make(Rule(Verdict.LISTED, [page.url_key], []), page.person_id)


def pin(db: Database, external_id: str, page_id: int, by: str | None = None) -> Correction:
    """A page is about the person who has this ID on the watchlist. The ID then follows the page."""
    with _about_page(db, page_id, by) as draft:
        connection, page = draft.connection, find_page(draft.connection, page_id)
        known = select(external_ids.c.external_id).where(external_ids.c.name_id == page.name_id)
        if external_id not in connection.scalars(known).all():
            raise NotFound(f"No row of the watchlist has both the name {page.name} and that ID.")
        same_id = select(corrections.c.id).where(
            corrections.c.name_id == page.name_id,
            corrections.c.external_id == external_id,
            corrections.c.undone_at.is_(None),
        )
        for earlier in connection.scalars(same_id).all():
            if draft.keys_present(earlier):
                raise draft.contradiction(earlier)
            draft.take_back(earlier)  # its page has gone
        made = draft.make(Rule(Verdict.PIN, [page.url_key], []), page.person_id, external_id=external_id)
        draft.announce(Kind.PINNED, made.correction_id)
        return made


def undo(db: Database, correction_id: int, by: str | None = None) -> Correction:
    """Take a correction back. It stays in the log."""
    with db.read() as connection:
        find_correction(connection, correction_id)
        key = connection.scalars(
            select(names.c.key).join(corrections).where(corrections.c.id == correction_id)
        ).one()
    with _drafting(db, key, by, Cause.UNDO) as draft:
        correction = find_correction(draft.connection, correction_id)
        if correction.undone_at:
            raise Conflict(f"Correction {correction_id} was already undone by {correction.undone_by}.")
        if correction.kind is Verdict.PIN:
            draft.announce(Kind.UNPINNED, correction_id)
        draft.take_back(correction_id)
        return find_correction(draft.connection, correction_id)


class _Draft:
    """A locked name, about to be corrected."""

    def __init__(self, connection: Connection, dossier: Dossier, author: str) -> None:
        self.connection = connection
        self._dossier = dossier
        self._author = author

    def two_people(self, *ids: int) -> tuple[list[bytes], list[bytes]]:
        first, second = (find_person(self.connection, id_) for id_ in ids)
        if first.name_id != second.name_id:
            raise Invalid(f"Person {first.id} is {first.name}, and person {second.id} is {second.name}.")
        if first.id == second.id:
            raise Conflict(f"Both are person {first.id}.")
        return self._keys_of(first.id), self._keys_of(second.id)

    def part(self, verdict: Verdict, person_id: int, chosen: set[bytes]) -> Correction:
        rest = [key for key in self._keys_of(person_id) if key not in chosen]
        if not rest:
            raise Invalid(f"That would leave person {person_id} with no pages.")
        return self.make(Rule(verdict, sorted(chosen), rest), person_id)

    def make(
        self, rule: Rule, person_id: int, other_id: int | None = None, external_id: str | None = None
    ) -> Correction:
        if earlier := contradicted(self._dossier.rules, rule):
            raise self.contradiction(earlier)
        row = corrections.insert().values(
            name_id=self._dossier.name_id,
            kind=rule.verdict.value,
            person_id=person_id,
            other_id=other_id,
            external_id=external_id,
            made_by=self._author,
            made_at=datetime.now(UTC),
        )
        id_ = self.connection.execute(row.returning(corrections.c.id)).scalar_one()
        self.connection.execute(
            corrected_pages.insert(),
            [
                {"correction_id": id_, "url_key": key, "side": side}
                for side, keys in enumerate((rule.pages, rule.others))
                for key in keys
            ],
        )
        self._dossier.correct(id_, rule)
        return find_correction(self.connection, id_)

    def take_back(self, correction_id: int) -> None:
        undoing = corrections.update().values(undone_by=self._author, undone_at=datetime.now(UTC))
        self.connection.execute(undoing.where(corrections.c.id == correction_id))
        self._dossier.correct(correction_id, None)

    def announce(self, kind: Kind, correction_id: int) -> None:
        for key in self.keys_present(correction_id):
            entry = self._dossier.entries[key]
            assert entry.placement
            event = Event(
                kind, self._dossier.name_id, entry.placement.person_id, entry.id, None, correction_id
            )
            self._dossier.announcements.append(event)

    def keys_present(self, correction_id: int) -> list[bytes]:
        rule = self._dossier.rules.get(correction_id)
        return [key for key in rule.pages if key in self._dossier.entries] if rule else []

    def contradiction(self, correction_id: int) -> Conflict:
        return Conflict(f"That contradicts {find_correction(self.connection, correction_id)}. Undo it first.")

    def _keys_of(self, person_id: int) -> list[bytes]:
        entries = self._dossier.entries.items()
        return [key for key, entry in entries if entry.placement and entry.placement.person_id == person_id]


@contextmanager
def _about_person(db: Database, person_id: int, by: str | None) -> Iterator[_Draft]:
    with db.read() as connection:
        key = find_person(connection, person_id).name_key
    with _drafting(db, key, by) as draft:
        yield draft


@contextmanager
def _about_page(db: Database, page_id: int, by: str | None) -> Iterator[_Draft]:
    with db.read() as connection:
        key = find_page(connection, page_id).name_key
    with _drafting(db, key, by) as draft:
        yield draft


@contextmanager
def _drafting(db: Database, key: str, by: str | None, cause: Cause = Cause.CORRECTION) -> Iterator[_Draft]:
    author = (by or "").strip() or _login()
    if len(author) > _AUTHOR or not author.isprintable():
        raise Invalid(f"Who made a correction is one line of at most {_AUTHOR} characters.")
    with Writer.as_recorded(db).change([key], cause) as (connection, dossiers):
        yield _Draft(connection, dossiers[key], author)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
