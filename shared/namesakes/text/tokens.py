"""Split text into hashed tokens, with no Python object per token."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

SEPARATOR, IDEOGRAPH, DIGIT, LOWER, UPPER = range(5)

_BASE = 0x9E3779B97F4A7C15
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class Tokens(NamedTuple):
    """Runs of letters, runs of digits and single ideographs, with case and accents folded."""

    hashes: Hashes
    starts: NDArray[np.intp]  # offsets in the text
    ends: NDArray[np.intp]
    kinds: NDArray[np.uint8]  # of the first character

    def where(self, kept: NDArray[np.bool_] | slice) -> "Tokens":
        return Tokens(self.hashes[kept], self.starts[kept], self.ends[kept], self.kinds[kept])


def tokenise(text: str) -> Tokens:
    folded, kind = _alphabet()
    points = np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32).astype(np.intp)
    kinds = kind.take(points, mode="clip")
    runs = np.minimum(kinds, LOWER)
    cuts = np.flatnonzero((runs[1:] != runs[:-1]) | (runs[1:] == IDEOGRAPH))
    wanted = np.flatnonzero(kinds[cuts[:-1] + 1])
    starts, ends = cuts[wanted], cuts[wanted + 1]
    # A polynomial hash: a difference of prefix sums, divided by the power at which the token starts.
    powers, inverses = _powers(max(len(points), 1 << 16).bit_length())
    sums = np.cumsum(folded.take(points, mode="clip") * powers[: len(points)])
    return Tokens(mix((sums[ends] - sums[starts]) * inverses[starts]), starts, ends, kinds[starts + 1])


def mix(values: Hashes) -> Hashes:
    """Spread each value over all 64 bits."""
    values = (values ^ (values >> np.uint64(32))) * _MIXER
    return values ^ (values >> np.uint64(32))


def chain(first: Hashes, second: Hashes) -> Hashes:
    """The hashes of `first` followed by `second`. Fold it over a phrase's tokens to hash the phrase."""
    return mix(first * np.uint64(_BASE) + second)


@cache
def _alphabet() -> tuple[Hashes, NDArray[np.uint8]]:
    """Each character's folded form and kind. The table ships, so Python's Unicode version has no say."""
    with (files("namesakes") / "data" / "alphabet.npz").open("rb") as file:
        table = np.load(file)
        return table["folded"].astype(np.uint64), table["kind"]


@cache
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    bases = (_BASE, pow(_BASE, -1, 1 << 64))
    powers, inverses = (np.full(1 << bits, base, np.uint64).cumprod(dtype=np.uint64) for base in bases)
    return powers, inverses
