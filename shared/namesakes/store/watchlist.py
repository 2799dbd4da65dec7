"""The watchlist, kept in the database so that every extractor sees the same one."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, bindparam, func, select

from namesakes.errors import NamesakesError
from namesakes.names.name import Name
from namesakes.names.watchlist import Watched, Watchlist
from namesakes.store.database import Database, chunks, insert
from namesakes.store.properties import get_property, set_property
from namesakes.store.refusals import load_refusals
from namesakes.store.tables import external_ids, names

MOST_WATCHED = 500_000
_CHUNK = 5_000
_WATCHED = names.c.watched_as.is_not(None)


class Watch(NamedTuple):
    name: str
    since: datetime
    aliases: list[str]
    external_ids: list[str]


def watch(db: Database, rows: Iterable[Watched]) -> int:
    """Add names, all or none, and return how many were new. A name already watched gains aliases and IDs.

    An erased name is left out, so that an old list does not bring it back.
    """
    now = datetime.now(UTC)
    with db.write() as connection:
        before = _begin_edition(connection)
        for chunk in chunks(rows, _CHUNK):
            refusals = load_refusals(connection, (), [row.name.key for row in chunk])
            if allowed := [row for row in chunk if not refusals.has_name(row.name.key)]:
                _add(connection, allowed, now)
        after = _count(connection)
        if after > MOST_WATCHED:
            raise NamesakesError(f"That makes {after:,} names; the watchlist takes at most {MOST_WATCHED:,}.")
    return after - before


def unwatch(db: Database, removed: Iterable[Name]) -> int:
    """Stop new filings under these names, all or none, and return how many there were. Nothing is deleted."""
    spellings = {name.key: name.spelling for name in removed}
    with db.write() as connection:
        _begin_edition(connection)
        for key, spelling in sorted(spellings.items()):
            if not _remove(connection, key):
                raise NamesakesError(f"{spelling} is not on the watchlist, so nothing was removed.")
    return len(spellings)


def forget(connection: Connection, key: str) -> None:
    """Take a name off the watchlist, if it is on it."""
    _begin_edition(connection)
    _remove(connection, key)


def watches(db: Database) -> Iterator[Watch]:
    with db.read() as connection:
        ids: dict[int, list[str]] = {}
        for name_id, external_id in connection.execute(select(external_ids).order_by(*external_ids.c)):
            ids.setdefault(name_id, []).append(external_id)
        query = select(names).where(_WATCHED).order_by(names.c.key).execution_options(yield_per=_CHUNK)
        for row in connection.execute(query):
            yield Watch(row.watched_as, row.watched_since, row.aliases or [], ids.get(row.id, []))


def watched_keys(db: Database, wanted: Sequence[Name] | None) -> frozenset[str]:
    """The keys of these watched names, or of all."""
    with db.read() as connection:
        keys = frozenset(connection.scalars(select(names.c.key).where(_WATCHED)))
    if unwatched := [name.spelling for name in wanted or () if name.key not in keys]:
        raise NamesakesError(f"{unwatched[0]} is not on the watchlist. `namesakes watch add` adds names.")
    if not keys:
        raise NamesakesError("The watchlist is empty. `namesakes watch add` adds names.")
    return frozenset(name.key for name in wanted) if wanted else keys


def cover(db: Database, keys: Iterable[str], since: datetime) -> None:
    earlier = names.update().where(names.c.key == bindparam("covered"), names.c.watched_since > since)
    with db.write() as connection:
        connection.execute(earlier.values(watched_since=since), [{"covered": key} for key in sorted(keys)])


class LiveWatchlist:
    """The watchlist as it is now, built again only after it has changed."""

    def __init__(self, db: Database, only: frozenset[str] | None = None) -> None:
        self._db = db
        self._only = only
        self._edition: str | None = None
        self._watchlist = Watchlist([])

    def current(self) -> Watchlist:
        with self._db.read() as connection:
            edition = get_property(connection, "watchlist", str)
            if edition != self._edition:
                self._edition, self._watchlist = None, Watchlist([])  # two large ones need not fit at once
                query = select(names.c.key, names.c.watched_as, names.c.aliases).where(_WATCHED)
                rows = connection.execute(query.order_by(names.c.id).execution_options(yield_per=_CHUNK))
                self._watchlist = Watchlist(
                    (key, name, aliases or ())
                    for key, name, aliases in rows
                    if not self._only or key in self._only
                )
                self._edition = edition
        return self._watchlist


def _begin_edition(connection: Connection) -> int:
    """Tell the extractors of a change, lock out other changes, and return the number of names so far."""
    set_property(connection, "watchlist", uuid4().hex)
    return _count(connection)


def _remove(connection: Connection, key: str) -> bool:
    removal = names.update().where(names.c.key == key, _WATCHED)
    return bool(
        connection.execute(removal.values(watched_as=None, watched_since=None, aliases=None)).rowcount
    )


def _count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(_WATCHED)) or 0


def _add(connection: Connection, chunk: list[Watched], now: datetime) -> None:
    known = select(names.c.key, names.c.watched_as, names.c.watched_since, names.c.aliases)
    known = known.where(_WATCHED, names.c.key.in_({row.name.key for row in chunk}))
    merged = {row.key: row._asdict() for row in connection.execute(known)}
    for row in chunk:
        new = {"key": row.name.key, "watched_as": row.name.spelling, "watched_since": now, "aliases": None}
        entry = merged.setdefault(row.name.key, new)
        entry["aliases"] = sorted({*(entry["aliases"] or ()), *(a.spelling for a in row.aliases)}) or None
    adding = insert(connection, names)
    changes = {column: adding.excluded[column] for column in ("watched_as", "watched_since", "aliases")}
    stored = adding.on_conflict_do_update(index_elements=["key"], set_=changes).returning(
        names.c.key, names.c.id
    )
    name_ids: dict[str, int] = dict(connection.execute(stored, [merged[key] for key in sorted(merged)]).all())
    if ids := [
        {"name_id": name_ids[r.name.key], "external_id": r.external_id} for r in chunk if r.external_id
    ]:
        connection.execute(insert(connection, external_ids).on_conflict_do_nothing(), ids)
