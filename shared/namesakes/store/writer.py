"""The one path by which a name is changed."""

from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from secrets import randbits

from sqlalchemy import Connection, bindparam, select

from namesakes.messages import Weighted
from namesakes.methods.recipe import Recipe
from namesakes.store.database import Database, insert
from namesakes.store.dossier import Dossier
from namesakes.store.loading import load, recompute_vectors
from namesakes.store.recipes import check_recipe
from namesakes.store.saving import save
from namesakes.store.tables import names

_NAMES_AT_ONCE = 200  # in one transaction, which bounds its memory and how long it holds their locks


class Writer:
    """Keeps the dossiers that it last worked on, up to `cache_bytes` and always the latest."""

    def __init__(self, db: Database, recipe: Recipe, cache_bytes: int = 0) -> None:
        self._db = db
        self._recipe = recipe
        self._room = cache_bytes
        self._cache: OrderedDict[str, tuple[Dossier, int]] = OrderedDict()

    def add(self, batch: Sequence[Weighted]) -> None:
        """Store and cluster pages. Doing so again changes nothing."""
        by_name: dict[str, list[Weighted]] = {}
        for page in batch:
            by_name.setdefault(page.filing.name_key, []).append(page)
        keys = list(by_name)
        for start in range(0, len(keys), _NAMES_AT_ONCE):
            with self.change(keys[start : start + _NAMES_AT_ONCE], adding=True) as (_, dossiers):
                for key, dossier in dossiers.items():
                    for page in by_name[key]:
                        dossier.offer(page)

    @contextmanager
    def change(
        self, keys: Collection[str], *, adding: bool = False
    ) -> Iterator[tuple[Connection, dict[str, Dossier]]]:
        """Change some names in one transaction.

        1. Lock their rows, in one order so that no two writers wait on each other.
        2. Use a cached dossier only if its version is the row's; load the others, and first recompute
           the vectors of any name that a reindex has yet to reach.
        3. Let the caller change the dossiers.
        4. Cluster, save, and give each row a new version.
        5. Commit, and only then cache the dossiers, so that a failure leaves nothing stale.
        """
        with self._db.write() as connection:
            check_recipe(connection, self._recipe, claim=adding)
            dossiers = self._open(connection, sorted(keys))
            yield connection, dossiers
            save(connection, [dossier for dossier in dossiers.values() if dossier.changed])
            self._stamp(connection, dossiers.values())
        for key, dossier in dossiers.items():
            self._cache[key] = dossier, dossier.nbytes
            self._room -= self._cache[key][1]
        while self._room < 0 and len(self._cache) > 1:
            self._take(next(iter(self._cache)))

    def _open(self, connection: Connection, keys: list[str]) -> dict[str, Dossier]:
        connection.execute(insert(connection, names).on_conflict_do_nothing(), [{"key": key} for key in keys])
        locking = (
            select(names).where(names.c.key.in_(keys)).order_by(names.c.id).with_for_update(key_share=True)
        )
        dossiers, stale = {}, {}
        for row in connection.execute(locking).all():
            dossier = self._take(row.key)
            if dossier is None or dossier.version != row.version:
                dossier = stale[row.id] = Dossier(row.id, row.sent_as, self._recipe.method)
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
        connection.execute(
            names.update()
            .where(names.c.id == bindparam("name_id"))
            .values(fingerprint=self._recipe.fingerprint),
            [{"name_id": d.name_id, "version": d.version, "sent_as": d.spelling} for d in dossiers],
        )

    def _take(self, key: str) -> Dossier | None:
        dossier, size = self._cache.pop(key, (None, 0))
        self._room += size
        return dossier
