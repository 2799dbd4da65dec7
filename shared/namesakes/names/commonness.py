"""How many people bear a name, from the counts of a census. tools/build_name_counts.py writes the table."""

import math
from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namesakes.names.name import parse_name

LEVELS_PER_DECADE = 20  # A word's level in a group is -20 log10 of the share of the group that bears it.
UNLISTED = 140  # The level of a word that the census does not list for a group.
RAREST, COMMONEST = -2.0, 4.0

# Given and family names go together within the census's White, Black, Asian and Hispanic groups. The
# last two stand for the people of Asia and Latin America, of whose names the census has only a sample.
_PEOPLE = np.array([200e6, 40e6, 2000e6, 500e6])
_UNKNOWN = 2.5  # The census says nothing of a name in another script, so it is taken to be fairly common.


@lru_cache(maxsize=1 << 12)
def commonness(spelling: str) -> float:
    """log10 of how many people are expected to have this given and family name, within bounds."""
    given, _, family = parse_name(spelling).key.rpartition(" ")
    if not given:  # It is one word, or a Chinese, Japanese or Korean name, and such names are widely shared.
        return COMMONEST
    orders = [(_levels("given", a), _levels("family", b)) for a, b in ((given, family), (family, given))]
    if all((levels == UNLISTED).all() for order in orders for levels in order):
        return _UNKNOWN
    # Many names are written with the family name first, so the likelier order counts.
    bearers = max(_PEOPLE @ 10 ** (-(first + last) / LEVELS_PER_DECADE) for first, last in orders)
    return round(min(max(math.log10(bearers), RAREST), COMMONEST), 2)


def key_of(part: str, word: str) -> int:
    return crc32(f"{part} {word}".encode())


def _levels(part: str, word: str) -> NDArray[np.float64]:
    keys, levels = _table()
    key = np.uint32(key_of(part, word))
    place = min(int(keys.searchsorted(key)), len(keys) - 1)
    return np.where(keys[place] == key, levels[place], UNLISTED).astype(float)


@cache
def _table() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    with (files("namesakes") / "data" / "name_counts.npz").open("rb") as file:
        table = np.load(file)
        return table["keys"], table["levels"]
