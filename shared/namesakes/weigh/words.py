"""Which tokens are words, how rare each is, and the heaviest words of a whole page."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.messages import Passage
from namesakes.methods.method import Nearness
from namesakes.text.background import STEP, rarity, short
from namesakes.text.tokens import DIGIT, IDEOGRAPH, UPPER, Hashes, chain, tokenise

Floats = NDArray[np.float32]
Places = NDArray[np.intp]

LEAST_IDF = 0.3
_COMMON_IDF = 3
_CALENDAR = """
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday
    January February March April May June July August September October November December
    Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag
    Januar Februar März Mai Juni Juli Oktober Dezember
"""


class Words(NamedTuple):
    """Parallel arrays, with an entry for each occurrence of a word."""

    hashes: Hashes
    places: Places  # among the tokens
    idf: Floats
    capitals: NDArray[np.bool_]  # never true of a day or a month
    numbers: NDArray[np.bool_]

    def properness(self) -> Floats:
        """A capital marks a proper noun, but less surely on a common word."""
        return np.asarray(self.capitals * np.minimum(self.idf / _COMMON_IDF, 1))


def find_words(hashes: Hashes, kinds: NDArray[np.uint8], lengths: NDArray[np.uint8]) -> Words:
    """Of some tokens, those that have a length and are not on nearly every page."""
    idf = rarity(hashes) * np.float32(STEP)
    digits = kinds == DIGIT
    idf[digits] = np.minimum(1.5 * lengths[digits] - 1, 9)  # A longer number is a rarer one.
    # In a script without spaces, a word is a character and the next.
    if len(unspaced := ((kinds == IDEOGRAPH) & (lengths > 0)).nonzero()[0]):
        hashes = hashes.copy()
        hashes[unspaced] = chain(hashes[unspaced], hashes[unspaced + 1])
        idf[unspaced] += idf[unspaced + 1]
    places = ((idf > LEAST_IDF) & (lengths > 0)).nonzero()[0]
    words, capitals = hashes[places], kinds[places] == UPPER
    capitals[capitals] = (words[capitals] != _calendar()).all(axis=0)
    return Words(words, places, idf[places], capitals, digits[places])


def weigh_passages(
    passages: Sequence[Passage], terms: Nearness
) -> list[tuple[NDArray[np.uint32], NDArray[np.float16]]]:
    """Each passage's heaviest words by ascending short hash, and their TF-IDF."""
    words = find_words(
        np.concatenate([passage.hashes for passage in passages]),
        np.concatenate([passage.kinds for passage in passages]),
        np.concatenate([passage.lengths for passage in passages]),
    )
    # A key holds the passage's number above the word's hash, so one sort counts the words of them all.
    numbers = np.arange(len(passages) + 1, dtype=np.uint64) << 32
    owners = numbers[:-1].repeat([len(passage.hashes) for passage in passages])[words.places]
    keys, which, counts = np.unique(owners | short(words.hashes), return_inverse=True, return_counts=True)
    worth = np.bincount(which, words.idf * (1 + terms.page_capital * words.properness())) / counts
    weights = (np.log1p(counts) * worth).astype(np.float32)

    bounds = pairwise(keys.searchsorted(numbers).tolist())
    chosen = (heaviest(weights[start:end], terms.page_words) + start for start, end in bounds)
    return [(short(keys[kept]), weights[kept].astype(np.float16)) for kept in chosen]


def heaviest(weights: Floats, count: int) -> Places:
    """The places of the greatest weights, in order. Ties are kept too, up to twice the count."""
    if len(weights) <= count:
        return np.arange(len(weights))
    places: Places = (weights >= np.partition(weights, -count)[-count]).nonzero()[0]
    return places[: 2 * count]


@cache
def _calendar() -> Hashes:
    return tokenise(_CALENDAR).hashes[:, None]
