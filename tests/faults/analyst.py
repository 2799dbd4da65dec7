"""Make seeded corrections, and carry their constraints to another database."""

from contextlib import suppress

from sqlalchemy import select

from namesakes.corrections import making
from namesakes.errors import Conflict, Invalid
from namesakes.store.tables import corrected_pages, corrections, names, pages


class Analyst:
    """Notes each correction as it is made, so that one which the database then loses is missed."""

    def __init__(self, db, rng):
        self._db, self._rng = db, rng
        self._in_force = {}

    def correct(self):
        """Make one correction, or take one back. Returns False if the one that was drawn is impossible."""
        with self._db.read() as connection:
            stored = connection.execute(select(pages).order_by(pages.c.url_key, pages.c.name_id)).all()
        if stored:
            with suppress(Conflict, Invalid):
                self._note(self._draw(stored))
                return True
        return False

    def impose_on(self, other):
        """Write the constraints into a database that watches the same names and has no pages yet."""
        with other.write() as connection:
            ids = dict(connection.execute(select(names.c.name, names.c.id)).all())
            for name, row, sides in self._in_force.values():
                connection.execute(corrections.insert(), {**row, "name_id": ids[name]})
                connection.execute(corrected_pages.insert(), list(map(dict, sides)))

    def _draw(self, stored):
        db, rng = self._db, self._rng
        page = rng.choice(stored)
        other = rng.choice([each for each in stored if each.name_id == page.name_id])
        choices = [
            lambda: making.merge(db, page.person_id, other.person_id),
            lambda: making.separate(db, page.person_id, other.person_id),
            lambda: making.split(db, page.person_id, sorted({page.id, other.id})),
            lambda: making.exclude(db, page.id),
            lambda: making.mark_listed(db, page.id),
        ]
        if len(self._in_force) > 2:
            choices.append(lambda: making.undo(db, rng.choice(list(self._in_force))))
        return rng.choice(choices)()

    def _note(self, made):
        id_ = made.correction_id
        if made.undone_at:
            del self._in_force[id_]
            return
        with self._db.read() as connection:
            row = connection.execute(select(corrections).where(corrections.c.id == id_)).mappings().one()
            sides = connection.execute(select(corrected_pages).where(corrected_pages.c.correction_id == id_))
            self._in_force[id_] = made.name, row, sides.mappings().all()
