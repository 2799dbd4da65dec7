"""Find, for a whole page at once, where a watched given name stands near its surname.

On a long list most words of any page are somebody's surname, too many to look at one by one in Python.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from namesakes.names.words import MAX_FORENAMES
from namesakes.text.tokens import Hashes

_LETTERS = 8  # by which a word is known

# Where a surname's first word may be, counted from the given name. A mononym is paired with itself.
_OFFSETS = np.arange(-4, MAX_FORENAMES + 1)
_GIVEN_PARTS = 3  # "Jean Luc" and "J. R. R." are closed up into one given name
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_LETTERS + 1)], np.uint64)
_PAIR, _SPREAD = np.uint64(0xD6E8FEB86659FD93), np.uint64(0x9E3779B97F4A7C15)
_BATCH = 1 << 15


class Sieve:
    """Knows words by their first eight letters, so it lets through a little too much and never too little."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each pair is a given name and the first word of its surname, both folded."""
        givens, surnames = [np.zeros(1, np.uint64)], [np.zeros(1, np.uint64)]
        pairs = iter(pairs)
        while batch := list(islice(pairs, _BATCH)):
            words = _words_in(f" {' '.join(map(' '.join, batch))} ")[0]
            givens.append(words[::2])
            surnames.append(words[1::2])
        self._givens = _NumberSet(np.unique(np.concatenate(givens)))
        self._pairs = _NumberSet(np.concatenate(givens) * _PAIR + np.concatenate(surnames))

    def places(self, folded: str) -> Iterator[tuple[int, int, int]]:
        """In a text of letters between spaces, each given name's start and end, and its surname's start."""
        words, starts, ends = _words_in(folded)
        shifts = ((ends - starts) * 8).astype(np.uint64)  # NumPy shifts 64 bits or more to zero
        joined = np.empty((_GIVEN_PARTS, len(words)), np.uint64)
        joined[:] = words
        for row in range(1, _GIVEN_PARTS):
            joined[row, :-1] |= joined[row - 1, 1:] << shifts[:-1]
        givens = joined.ravel()
        known = self._givens.find(givens)
        for first in range(0, len(known), _BATCH):
            batch = known[first : first + _BATCH]
            parts, at = np.divmod(batch, len(words))
            near = at[:, None] + _OFFSETS
            hits = self._pairs.find((givens[batch, None] * _PAIR + words.take(near, mode="clip")).ravel())
            rows = hits // len(_OFFSETS)
            yield from zip(
                starts[at[rows]].tolist(),
                ends.take((at + parts)[rows], mode="clip").tolist(),
                starts.take(near.take(hits), mode="clip").tolist(),
                strict=True,
            )


class _NumberSet:
    """A set of numbers. A table of flags answers for most strangers, which saves a binary search."""

    def __init__(self, members: Hashes) -> None:
        bits = max(len(members) * 8, 1 << 14).bit_length()
        self._shift = np.uint64(64 - bits)
        self._flags = np.zeros(1 << bits, np.bool_)
        self._flags[self._slots(members)] = True
        self._members = np.sort(members)

    def find(self, values: Hashes) -> NDArray[np.intp]:
        """The indices of the values that are members."""
        maybe = self._flags.take(self._slots(values)).nonzero()[0]
        likely = values[maybe]
        return maybe.compress(self._members.take(self._members.searchsorted(likely), mode="clip") == likely)

    def _slots(self, values: Hashes) -> NDArray[np.intp]:
        return (values * _SPREAD >> self._shift).view(np.intp)


def _words_in(folded: str) -> tuple[Hashes, NDArray[np.intp], NDArray[np.intp]]:
    """Each word's first eight letters, a byte apiece, as one number; and the words' starts and ends."""
    points = np.frombuffer(f"{folded}{' ' * _LETTERS}".encode("utf-32-le"), np.uint32)
    letters = points > ord(" ")
    edges = (letters[1:] != letters[:-1]).nonzero()[0] + 1
    starts, ends = edges[::2], edges[1::2]
    eights: Hashes = np.ndarray(len(folded), "<u8", points.astype(np.uint8), strides=(1,))
    return eights[starts] & _MASKS.take(ends - starts, mode="clip"), starts, ends
