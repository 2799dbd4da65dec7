"""Cluster changed dossiers and write what differs, in a few statements however many names there are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Executable, bindparam

from namesakes.messages import encode
from namesakes.store.database import upsert
from namesakes.store.dossier import Dossier
from namesakes.store.feed import Event
from namesakes.store.revision import Revision
from namesakes.store.tables import contents, last_pages, pages, persons, suggestions

Rows = list[dict[str, Any]]


def save(connection: Connection, dossiers: Sequence[Dossier]) -> list[Event]:
    """Returns what the feed should say."""
    revisions = [Revision(dossier) for dossier in dossiers]
    deletion = pages.delete().where(pages.c.id == bindparam("page"))
    _execute(connection, deletion, [{"page": id_} for dossier in dossiers for id_ in dossier.removed])
    _create_people(connection, revisions)
    _retire_people(connection, revisions)
    _move_pages(connection, revisions)
    _write_pages(connection, dossiers)
    _write_suggestions(connection, revisions)
    events = [event for revision in revisions for event in revision.events()]
    for dossier in dossiers:
        dossier.unsaved, dossier.removed, dossier.rewritten = {}, {}, set()
    return events


def _create_people(connection: Connection, revisions: Sequence[Revision]) -> None:
    rows = [{"name_id": r.dossier.name_id, "retired": False} for r in revisions for _ in r.newcomers]
    created = defaultdict(list)
    if rows:
        for name_id, id_ in connection.execute(
            persons.insert().returning(persons.c.name_id, persons.c.id), rows
        ):
            created[name_id].append(id_)
    for revision in revisions:
        revision.ids.update(zip(revision.newcomers, sorted(created[revision.dossier.name_id]), strict=True))


def _retire_people(connection: Connection, revisions: Sequence[Revision]) -> None:
    retirement = persons.update().where(persons.c.id == bindparam("person")).values(retired=True)
    _execute(connection, retirement, [{"person": id_} for r in revisions for id_ in r.retired])
    held = [
        {"person_id": old_id, "page_id": entry.id}
        for r in revisions
        for old_id, entry in zip(r.old_ids, r.entries, strict=True)
        if old_id in r.retired
    ]
    _execute(connection, last_pages.insert(), held)


def _move_pages(connection: Connection, revisions: Sequence[Revision]) -> None:
    rows = []
    for revision in revisions:
        for entry, placement in zip(revision.entries, revision.placements(), strict=True):
            if entry.placement not in (None, placement):
                rows.append({"page": entry.id, **placement._asdict()})
            entry.placement = placement
    _execute(connection, pages.update().where(pages.c.id == bindparam("page")), rows)


def _write_pages(connection: Connection, dossiers: Sequence[Dossier]) -> None:
    unsaved = {(d.name_id, key): (d.entries[key], page) for d in dossiers for key, page in d.unsaved.items()}
    if not unsaved:
        return
    rows = []
    for (name_id, key), (entry, page) in unsaved.items():
        filing = page.filing
        assert entry.placement
        rows.append(
            {"name_id": name_id, "url_key": key, "url": filing.url, "title": filing.title}
            | {"snippet": filing.snippet, "matched_by": filing.matched_by}
            | filing.version._asdict()
            | entry.placement._asdict()
        )
    written = upsert(connection, pages, "name_id", "url_key").returning(*pages.c["name_id", "url_key", "id"])
    for name_id, key, page_id in connection.execute(written, rows):
        unsaved[name_id, key][0].id = page_id
    connection.execute(
        upsert(connection, contents, "page_id"),
        [
            {"page_id": entry.id, "vector": encode(page.vector), "document": page.filing.document}
            for entry, page in unsaved.values()
        ],
    )


def _write_suggestions(connection: Connection, revisions: Sequence[Revision]) -> None:
    dropped: Rows = []
    added: Rows = []
    for revision in revisions:
        dossier, now = revision.dossier, revision.suggestions()
        for rows, changed in ((dropped, dossier.suggestions - now), (added, now - dossier.suggestions)):
            rows += (dict(zip(suggestions.c.keys(), (dossier.name_id, *row), strict=True)) for row in changed)
        dossier.suggestions = now
    same_pair = (column == bindparam(column.name) for column in suggestions.primary_key)
    _execute(connection, suggestions.delete().where(*same_pair), dropped)
    _execute(connection, suggestions.insert(), added)


def _execute(connection: Connection, statement: Executable, rows: Rows) -> None:
    if rows:
        connection.execute(statement, rows)
