"""Erase a page, a person or a name for good. Planning comes first, so that a user can be asked."""

from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select

from namesakes.accounts.ledger import drop_refused_rejects
from namesakes.erasure.deleting import delete_pages
from namesakes.errors import Invalid, NotFound
from namesakes.query.lookup import find_name, find_person, read_name, read_url
from namesakes.store.database import Database, insert
from namesakes.store.feed import Cause
from namesakes.store.refusals import ANY, name_hash
from namesakes.store.tables import gone, names, pages, tombstones
from namesakes.store.watchlist import forget
from namesakes.store.writer import Writer


class Plan(NamedTuple):
    subject: str  # in words
    pages: int  # stored now
    stones: list[tuple[bytes, bytes]]  # each a `url_key` and a name's hash
    condition: ColumnElement[bool]  # on `pages`, once the tombstones are stored
    name_key: str | None = None  # of a name that goes too


class Erased(NamedTuple):
    pages: int
    rejects: int


def plan_page(db: Database, url: str) -> Plan:
    """Under every name. The page need not be stored yet."""
    key = read_url(url)
    condition = pages.c.url_key == key
    with db.read() as connection:
        stored = connection.execute(select(func.count()).where(condition)).scalar_one()
    return Plan(f"{url} under every name", stored, [(key, ANY)], condition)


def plan_person(db: Database, person_id: int) -> Plan:
    """The pages that the person has now, under that name alone."""
    with db.read() as connection:
        person = find_person(connection, person_id)
        hashed = name_hash(person.name_key)
        stones = [(key, hashed) for key in _url_keys(connection, pages.c.person_id == person.id)]
    buried = exists().where(tombstones.c.url_key == pages.c.url_key, tombstones.c.name_hash == hashed)
    subject = f"person {person.id} ({person.name})"
    return Plan(subject, len(stones), stones, (pages.c.name_id == person.name_id) & buried)


def plan_name(db: Database, text: str) -> Plan:
    """Its pages, people, corrections and place on the watchlist, and every page that comes for it later."""
    name = read_name(text)
    condition = pages.c.name_id.in_(select(names.c.id).where(names.c.key == name.key).correlate(None))
    with db.read() as connection:
        try:
            row = find_name(connection, text)
        except NotFound:
            aliases = set()
        else:
            if row.key != name.key:
                raise Invalid(f"{name.spelling} is unknown. To erase {row.name}, give it in that order.")
            aliases = {read_name(alias).key for alias in row.aliases or ()}
            aliases -= set(connection.scalars(select(names.c.key).where(names.c.key.in_(aliases))))
        stored = _url_keys(connection, condition)
    # The pages' own tombstones recognise a record that was never sent under the name, but spelled it.
    stones = [(key, name_hash(name.key)) for key in (ANY, *stored)]
    stones += [(ANY, name_hash(alias)) for alias in sorted(aliases)]
    return Plan(f"the name {name.spelling}", len(stored), stones, condition, name.key)


def erase(db: Database, plan: Plan) -> Erased:
    """After a failure, erasing the same again finishes the work.

    1. Store the tombstones while no other writer is at work, so that none can add what they cover.
    2. Delete the rejects, and last the pages, by which a person is still found until then.
    """
    now = datetime.now(UTC)
    with db.write(alone=True) as connection:
        connection.execute(
            insert(connection, tombstones).on_conflict_do_nothing(),
            [{"url_key": key, "name_hash": hashed, "erased_at": now} for key, hashed in plan.stones],
        )
        if everywhere := [key for key, hashed in plan.stones if hashed == ANY]:
            connection.execute(gone.delete().where(gone.c.url_key.in_(everywhere)))
        if plan.name_key:
            forget(connection, plan.name_key)
    rejects = drop_refused_rejects(db)
    deleted = delete_pages(db, plan.condition, Cause.ERASURE)
    if plan.name_key and not deleted:
        with Writer.as_recorded(db).change([plan.name_key], Cause.ERASURE):
            pass  # the writer drops a name that has no pages and is not watched
    db.scrub()
    return Erased(deleted, rejects)


def lift_page(db: Database, url: str) -> None:
    """Let an erased page be stored again. Nothing comes back until it is sent again."""
    _lift(db, tombstones.c.url_key == read_url(url), "That page")


def lift_name(db: Database, text: str) -> None:
    """Let an erased name, and the pages that were erased under it, be stored again."""
    _lift(db, tombstones.c.name_hash == name_hash(read_name(text).key), "That name")


def _lift(db: Database, condition: ColumnElement[bool], subject: str) -> None:
    with db.write() as connection:
        if not connection.execute(tombstones.delete().where(condition)).rowcount:
            raise NotFound(f"{subject} was not erased.")


def _url_keys(connection: Connection, condition: ColumnElement[bool]) -> list[bytes]:
    return list(connection.scalars(select(pages.c.url_key).where(condition)))
