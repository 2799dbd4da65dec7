"""The one path by which a name is changed."""

from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from secrets import randbits
from typing import Any, Self

from sqlalchemy import Connection, Row, bindparam, select

from namesakes.messages import Weighted
from namesakes.methods.recipe import Recipe, check_current, choose_recipe
from namesakes.settings import Settings
from namesakes.store import feed
from namesakes.store.database import Database, chunks, insert
from namesakes.store.dossier import Dossier
from namesakes.store.feed import Cause, Event
from namesakes.store.loading import load, recompute_vectors
from namesakes.store.recipes import check_recipe, recorded_recipe
from namesakes.store.refusals import refusals_for
from namesakes.store.saving import save
from namesakes.store.tables import names

NAMES_AT_ONCE = 200  # in one transaction, which bounds its memory and how long it holds their locks


class Writer:
    """Keeps the dossiers that it last worked on, up to `cache_bytes` and always the latest."""

    def __init__(self, db: Database, recipe: Recipe, cache_bytes: int = 0) -> None:
        self._db = db
        self._recipe = recipe
        self._room = cache_bytes
        self._cache: OrderedDict[str, tuple[Dossier, int]] = OrderedDict()

    @classmethod
    def as_recorded(cls, db: Database) -> Self:
        """For a change that makes no new vectors, and so needs neither the dictionary nor the models."""
        with db.read() as connection:
            recipe = recorded_recipe(connection) or choose_recipe(Settings())
        check_current(recipe)
        return cls(db, recipe)

    def add(self, batch: Sequence[Weighted]) -> None:
        """Store and cluster pages, unless erased or too old. Doing so again changes nothing."""
        by_name: dict[str, list[Weighted]] = {}
        for page in batch:
            by_name.setdefault(page.filing.name_key, []).append(page)
        for keys in chunks(by_name, NAMES_AT_ONCE):
            pages = [page for key in keys for page in by_name[key]]
            with self.change(keys, Cause.CRAWL) as (connection, dossiers):
                refusals = refusals_for(connection, [page.filing for page in pages])
                for page in pages:
                    if not refusals.of(page.filing):
                        dossiers[page.filing.name_key].offer(page)

    @contextmanager
    def change(
        self, keys: Collection[str], cause: Cause = Cause.REINDEX
    ) -> Iterator[tuple[Connection, dict[str, Dossier]]]:
        """Change some names in one transaction.

        1. Lock their rows, in one order so that no two writers wait on each other.
        2. Use a cached dossier only if its version is the row's; load the others, and first recompute
           the vectors of any name that a reindex has yet to reach.
        3. Let the caller change the dossiers.
        4. Cluster, save, and give each row a new version. A name with no pages goes, unless it is watched.
        5. Append to the feed.
        6. Commit, and only then cache the dossiers, so that a failure leaves nothing stale.
        """
        with self._db.write() as connection:
            check_recipe(connection, self._recipe, claim=cause is Cause.CRAWL)
            dossiers = self._open(connection, sorted(set(keys)))
            yield connection, dossiers
            events = save(connection, [dossier for dossier in dossiers.values() if dossier.changed])
            self._stamp(connection, dossiers.values())
            feed.append(connection, cause, _attributed(events, dossiers.values()))
        for key, dossier in dossiers.items():
            if dossier.entries and dossier.correction_id is None:
                self._cache[key] = dossier, dossier.nbytes
                self._room -= self._cache[key][1]
        while self._room < 0 and len(self._cache) > 1:
            self._take(next(iter(self._cache)))

    def _open(self, connection: Connection, keys: list[str]) -> dict[str, Dossier]:
        dossiers, stale = {}, {}
        for row in _lock(connection, keys):
            dossier = self._take(row.key)
            if dossier is None or dossier.version != row.version:
                dossier = stale[row.id] = Dossier(row.id, row.sent_as, self._recipe)
                if row.fingerprint not in (None, self._recipe.fingerprint):
                    recompute_vectors(connection, row.id, self._recipe)
                    dossier.changed = True
            dossiers[row.key] = dossier
        if stale:
            load(connection, stale)
        return dossiers

    def _stamp(self, connection: Connection, dossiers: Collection[Dossier]) -> None:
        for dossier in dossiers:
            dossier.version = randbits(63)
            dossier.spelling = dossier.spelling if dossier.entries else None
        connection.execute(
            names.update()
            .where(names.c.id == bindparam("name_id"))
            .values(fingerprint=self._recipe.fingerprint),
            [{"name_id": d.name_id, "version": d.version, "sent_as": d.spelling} for d in dossiers],
        )
        if empty := [dossier.name_id for dossier in dossiers if not dossier.entries]:
            connection.execute(names.delete().where(names.c.id.in_(empty), names.c.watched_as.is_(None)))

    def _take(self, key: str) -> Dossier | None:
        dossier, size = self._cache.pop(key, (None, 0))
        self._room += size
        return dossier


def _lock(connection: Connection, keys: list[str]) -> Sequence[Row[Any]]:
    locking = select(names).where(names.c.key.in_(keys)).order_by(names.c.id).with_for_update(key_share=True)
    while True:
        connection.execute(insert(connection, names).on_conflict_do_nothing(), [{"key": key} for key in keys])
        rows = connection.execute(locking).all()
        if len(rows) == len(keys):  # else a name lost its last page while we waited for it
            return rows


def _attributed(events: list[Event], dossiers: Collection[Dossier]) -> list[Event]:
    """With what the callers announced, and with the correction that caused each."""
    causes = {dossier.name_id: dossier.correction_id for dossier in dossiers if dossier.correction_id}
    if not causes:
        return events
    announced = [event for dossier in dossiers for event in dossier.announcements]
    return [event._replace(correction_id=causes.get(event.name_id)) for event in events] + announced
