"""Move the stored pages to another method, dictionary or model."""

from collections.abc import Callable, Iterable, Sequence

from sqlalchemy import select

from namesakes.methods.recipe import Recipe, choose_recipe
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.recipes import record_recipe, recorded_recipe
from namesakes.store.tables import names
from namesakes.store.writer import Writer


def reindex(
    db: Database, settings: Settings, track: Callable[[Sequence[str]], Iterable[str]] = iter
) -> tuple[Recipe, int]:
    """Record the new recipe, then recompute each name in a transaction of its own; return how many.

    A name keeps its own fingerprint, and any writer that opens an outdated name recomputes it. So a
    reindex that is killed resumes where it was, and old and new vectors never mix meanwhile.
    """
    with db.write() as connection:
        recipe = choose_recipe(settings, recorded_recipe(connection))
        record_recipe(connection, recipe)
        outdated = connection.scalars(
            select(names.c.key).where(names.c.fingerprint != recipe.fingerprint)
        ).all()
    writer = Writer(db, recipe)
    for key in track(outdated):
        with writer.change([key]):
            pass
    return recipe, len(outdated)
