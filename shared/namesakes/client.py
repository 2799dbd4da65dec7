"""Namesakes from Python. docs/python.md has examples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import msgspec

from namesakes.corrections import making
from namesakes.erasure import erasing
from namesakes.erasure.erasing import Erased
from namesakes.intake.files import read_files
from namesakes.names.watchlist import Watched
from namesakes.pipeline.local import Summary, run
from namesakes.query import explain
from namesakes.query.changes import Changes, read_changes
from namesakes.query.corrections import Correction, list_corrections
from namesakes.query.explain import Explanation
from namesakes.query.export import export_rows
from namesakes.query.lookup import read_name
from namesakes.query.match import Match, match
from namesakes.query.pages import Page, get_page, pages_of, stored_text
from namesakes.query.people import Bearers, Person, find_people, get_person
from namesakes.query.suggestions import Suggestion, find_suggestions
from namesakes.records import Origin, Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.watchlist import watch


class Namesakes:
    """A database of people, which threads may share. Every failure is a `NamesakesError`.

    `db` and the other settings default to their `NAMESAKES_*` variables. Corrections are made in the
    name of `by`, or else of the login.
    """

    def __init__(
        self, db: str | None = None, *, create: bool = False, by: str | None = None, **settings: object
    ) -> None:
        if unknown := settings.keys() - set(Settings.__struct_fields__):
            raise TypeError(f"{min(unknown)} is not a setting")
        self._settings = Settings.load(db=db, **settings)
        self._db = Database.open(self._settings, create=create)
        self._by = by

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, *files: str | Path) -> Summary:
        """Cluster files, as `namesakes run` does."""
        return run(read_files([Path(file) for file in files], datetime.now(UTC)), self._db, self._settings)

    def add(self, messages: Iterable[Mapping[str, Any]]) -> Summary:
        """Cluster messages, each a dictionary with a `url` and the other native fields."""
        stamp, edition = datetime.now(UTC), uuid4().hex
        records = (
            Record(Origin("python", number, edition), msgspec.json.encode(dict(message)), stamp)
            for number, message in enumerate(messages, 1)
        )
        return run(records, self._db, self._settings)

    def watch(self, name: str, external_id: str = "", aliases: Sequence[str] = ()) -> None:
        watch(self._db, [Watched(read_name(name), external_id, tuple(map(read_name, aliases)))])

    def people(self, name: str, limit: int = 20, offset: int = 0) -> Bearers:
        return find_people(self._db, name, limit, offset)

    def person(self, person_id: int) -> Person:
        return get_person(self._db, person_id)

    def pages(self, person_id: int, limit: int = 50, offset: int = 0) -> list[Page]:
        return pages_of(self._db, person_id, limit, offset)

    def page(self, id_or_url: int | str, name: str | None = None) -> Page:
        return get_page(self._db, id_or_url, name)

    def text(self, id_or_url: int | str, name: str | None = None) -> str:
        return stored_text(self._db, id_or_url, name)

    def match(self, name: str, text: str, limit: int = 5) -> Match:
        return match(self._db, name, text, limit)

    def explain(self, page_id: int, other_id: int | None = None) -> Explanation:
        """Why a page is with its person, or why two pages are together or apart."""
        if other_id is None:
            return explain.explain_page(self._db, page_id)
        return explain.explain_pages(self._db, page_id, other_id)

    def explain_people(self, person_id: int, other_id: int) -> Explanation:
        return explain.explain_people(self._db, person_id, other_id)

    def suggestions(self, name_or_person: str | int, limit: int = 10, offset: int = 0) -> list[Suggestion]:
        return find_suggestions(self._db, name_or_person, limit, offset)

    def export(self, person_id: int | None = None, name: str | None = None) -> Iterator[dict[str, Any]]:
        return export_rows(self._db, person_id, name)

    def changes(
        self,
        after: int = 0,
        limit: int = 1000,
        *,
        name: str | None = None,
        person_id: int | None = None,
        alerts: bool = False,
    ) -> Changes:
        return read_changes(self._db, after, limit, name=name, person_id=person_id, alerts=alerts)

    def merge(self, person_id: int, other_id: int) -> Correction:
        return making.merge(self._db, person_id, other_id, self._by)

    def separate(self, person_id: int, other_id: int) -> Correction:
        return making.separate(self._db, person_id, other_id, self._by)

    def split(self, person_id: int, pages: Sequence[int | str]) -> Correction:
        return making.split(self._db, person_id, pages, self._by)

    def exclude(self, page_id: int) -> Correction:
        return making.exclude(self._db, page_id, self._by)

    def mark_listed(self, page_id: int) -> Correction:
        return making.mark_listed(self._db, page_id, self._by)

    def pin(self, external_id: str, page_id: int) -> Correction:
        return making.pin(self._db, external_id, page_id, self._by)

    def undo(self, correction_id: int) -> Correction:
        return making.undo(self._db, correction_id, self._by)

    def corrections(self, name: str | None = None, limit: int = 50, offset: int = 0) -> list[Correction]:
        return list_corrections(self._db, name, limit, offset)

    def erase_page(self, url: str) -> Erased:
        return erasing.erase(self._db, erasing.plan_page(self._db, url))

    def erase_person(self, person_id: int) -> Erased:
        return erasing.erase(self._db, erasing.plan_person(self._db, person_id))

    def erase_name(self, name: str) -> Erased:
        return erasing.erase(self._db, erasing.plan_name(self._db, name))
