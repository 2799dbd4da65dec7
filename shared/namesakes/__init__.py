"""Tell apart people who share a name. `Namesakes` is the way in from Python."""

from typing import TYPE_CHECKING

from namesakes.errors import Conflict, Invalid, NamesakesError, NotFound

if TYPE_CHECKING:
    from namesakes.client import Namesakes

__all__ = ["Conflict", "Invalid", "Namesakes", "NamesakesError", "NotFound"]


def __getattr__(name: str) -> object:
    """Imported on demand, as every command imports this package and few need all of it."""
    if name != "Namesakes":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from namesakes.client import Namesakes

    return Namesakes
