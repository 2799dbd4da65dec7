"""The recipe that a database's vectors were made by."""

from typing import Any

from sqlalchemy import Connection

from namesakes.errors import NamesakesError
from namesakes.methods.method import restore_method
from namesakes.methods.recipe import Recipe, choose_recipe
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.properties import get_property, set_property


def recorded_recipe(connection: Connection) -> Recipe | None:
    """Whichever release recorded it."""
    recorded = get_property(connection, "recipe", dict[str, Any])
    if recorded is None:
        return None
    method = recorded.pop("method")
    if "revision" not in recorded:  # Format 1 had no scorer, and its default threshold was not today's.
        recorded |= {"revision": 1, "scorer_digest": None}
        if (method["clustering"]["algorithm"], method["clustering"]["threshold"]) == ("odds", 0.6):
            del method["clustering"]["threshold"]
    return Recipe(restore_method(method), **recorded)


def recipe_for(db: Database, settings: Settings) -> Recipe:
    """The recipe that a writer with these settings uses, if the database can take its vectors."""
    with db.read() as connection:
        recorded = recorded_recipe(connection)
    recipe = choose_recipe(settings, recorded)
    _check(recipe, recorded)
    return recipe


def record_recipe(connection: Connection, recipe: Recipe, *, replace: bool = True) -> None:
    set_property(connection, "recipe", recipe, replace=replace)


def check_recipe(connection: Connection, recipe: Recipe, *, claim: bool) -> None:
    """Refuse any recipe but the recorded one. With `claim`, record this one if there is none yet."""
    recorded = recorded_recipe(connection)
    if claim and recorded is None:
        record_recipe(connection, recipe, replace=False)
        recorded = recorded_recipe(connection)
    _check(recipe, recorded)


def _check(recipe: Recipe, recorded: Recipe | None) -> None:
    if recorded and recorded.fingerprint != recipe.fingerprint:
        ours = "a changed version of them" if str(recipe) == str(recorded) else recipe
        raise NamesakesError(
            f"The stored vectors were made with {recorded}, and cannot be mixed with those of {ours}. "
            "`namesakes reindex` recomputes them from the stored text."
        )
