"""Phrases as spans of tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.text.tokens import Hashes, chain, tokenise


class Spans(NamedTuple):
    """Parallel arrays. A span's tokens are those from its first up to, and without, its end."""

    hashes: Hashes
    firsts: NDArray[np.intp]
    ends: NDArray[np.intp]

    def where(self, kept: NDArray[np.bool_] | NDArray[np.intp]) -> "Spans":
        return Spans(self.hashes[kept], self.firsts[kept], self.ends[kept])

    def sums(self, values: NDArray[np.bool_] | NDArray[np.uint8]) -> NDArray[np.intp]:
        """Each span's total of a value that every token has."""
        totals = np.zeros(len(values) + 1, np.intp)
        np.cumsum(values, out=totals[1:])
        return totals[self.ends] - totals[self.firsts]


def join(parts: Sequence[Spans]) -> Spans:
    return Spans(*map(np.concatenate, zip(*parts, strict=True)))


def spans_of(tokens: Hashes, firsts: NDArray[np.intp], ends: NDArray[np.intp]) -> Spans:
    """Hash each span by folding `chain` over its tokens. An empty span's hash is 0."""
    hashes = np.zeros(len(firsts), np.uint64)
    going = np.flatnonzero(firsts < ends)
    hashes[going] = tokens[firsts[going]]
    extra = 1
    while len(going := going[firsts[going] + extra < ends[going]]):
        hashes[going] = chain(hashes[going], tokens[firsts[going] + extra])
        extra += 1
    return Spans(hashes, firsts, ends)


def hash_phrases(phrases: Sequence[str]) -> tuple[Hashes, Spans]:
    """The tokens of all the phrases, and each phrase's span of them."""
    tokens = tokenise("\n".join(phrases))
    bounds = tokens.starts.searchsorted(np.cumsum([0, *(len(phrase) + 1 for phrase in phrases)]))
    return tokens.hashes, spans_of(tokens.hashes, bounds[:-1], bounds[1:])
