"""How rare a word is, from frozen frequencies and never from the stream."""

import math
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from namesakes.text.tokens import Hashes

LEVELS_PER_DECADE = 20  # a word's level is -20 log10(frequency), in one byte
UNKNOWN = 8 * LEVELS_PER_DECADE  # the lists end at one word in 10^8
PAGE_WORDS = 1000  # turns a word's frequency f into the share of pages that hold it, min(1, 1000 f)

STEP = math.log(10) / LEVELS_PER_DECADE  # of IDF, for one of rarity
_EVERYWHERE = round(LEVELS_PER_DECADE * math.log10(PAGE_WORDS))  # the level of a word on every page
_BUCKET = 14  # the low bits of a key, which do not choose its bucket
RAREST = UNKNOWN - _EVERYWHERE


def idf(words: Hashes) -> NDArray[np.float64]:
    """-ln of the share of pages that hold each word: 0 for "the", 11.5 for an unknown word."""
    return rarity(words).astype(np.float64) * STEP


def rarity(words: Hashes) -> NDArray[np.uint8]:
    """The IDF in steps, which fit a byte."""
    starts, windows = _table()
    keys = short(words)
    # Only a word's own entry cancels its key, which leaves the level.
    found: NDArray[np.uint32] = np.bitwise_xor(windows[starts[keys >> _BUCKET]].T, keys << 8, order="C").min(
        axis=0, initial=UNKNOWN
    )
    return (np.maximum(found, _EVERYWHERE) - _EVERYWHERE).astype(np.uint8)


def short(words: Hashes) -> NDArray[np.uint32]:
    """The table's keys. At 32 bits, one unknown word in 5,000 is taken for a listed one."""
    return words.astype(np.uint32)


@cache
def _table() -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
    """Where each bucket of the sorted keys starts, and a window at each entry that is as long as any bucket.

    An entry is the low bits of its key, and its level. Reading one window is several times
    quicker than a binary search, which misses the processor's cache at each step.
    """
    with (files("namesakes") / "data" / "background.npz").open("rb") as file:
        table = np.load(file)
        keys, levels = table["keys"], table["levels"]
    sizes = np.bincount(keys >> _BUCKET, minlength=1 << 32 - _BUCKET)
    entries = np.pad(keys << 8 | levels, (0, sizes.max()), "edge")
    return (sizes.cumsum() - sizes).astype(np.int32), sliding_window_view(entries, sizes.max())
