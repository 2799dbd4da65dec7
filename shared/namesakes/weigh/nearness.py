"""The default method's weights: what stands near the name, in running text, is what describes the person.

A call of NumPy costs more than one page's tokens do, so several pages are weighed end to end. No line
and no unit runs from one into the next, so a page's vector is the same in any company.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from namesakes.batching import batches
from namesakes.extract.positions import LONG_LINE
from namesakes.messages import Context, Vector
from namesakes.methods.method import Method, Nearness
from namesakes.text.background import RAREST, STEP, rarity, short
from namesakes.text.spans import Spans
from namesakes.text.tokens import DIGIT, IDEOGRAPH, UPPER, Hashes, chain, tokenise

Floats = NDArray[np.float32]
Places = NDArray[np.intp]

_KEPT = 200  # the heaviest units
_SCALE = 50  # characters
_LEAST_IDF, _COMMON_IDF, _USUAL_IDF = 0.3, 3, 6
_CALENDAR = """
    Monday Tuesday Wednesday Thursday Friday Saturday Sunday
    January February March April May June July August September October November December
    Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag
    Januar Februar März Mai Juni Juli Oktober Dezember
"""
_TOKENS = 12_000  # weighed at once, and one page more
_PLACE_BITS, _PAGE_BITS = 17, 7  # a token begins at most four occurrences


class _Occurrences(NamedTuple):
    units: Hashes
    places: Places  # of the first token
    worth: Floats


class _Tokens:
    """The columns of some contexts, joined."""

    def __init__(self, contexts: Sequence[Context]) -> None:
        self._contexts = contexts
        self.sizes = np.array([len(context.hashes) for context in contexts])
        self.hashes, self.kinds, self.lengths = map(self.column, ("hashes", "kinds", "lengths"))
        lines = np.array([len(context.line_lengths) for context in contexts])
        self.lines = self.column("lines") + (lines.cumsum() - lines).repeat(self.sizes)
        self.rarities = rarity(self.hashes)

    def column(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(context, name) for context in self._contexts])


def weigh_contexts(contexts: Sequence[Context], method: Method) -> list[Vector]:
    parts = batches(contexts, lambda context: len(context.hashes), _TOKENS, 1 << _PAGE_BITS)
    return [vector for part in parts for vector in _weigh(part, method)]


def _weigh(contexts: Sequence[Context], method: Method) -> list[Vector]:
    """A unit's weight is ln(1 + its count, by nearness) times the mean worth of its occurrences."""
    terms, tokens = method.weighting.nearness, _Tokens(contexts)
    parts = _words_and_pairs(tokens, method)
    if any(context.phrases for context in contexts):
        parts.append(_phrases(contexts, tokens, terms))
    units, places, worth = map(np.concatenate, zip(*parts, strict=True))

    # One sort of numbers brings a unit's occurrences together: the page, the top of the hash, the place.
    pages = np.arange(len(contexts), dtype=np.uint64) << 64 - _PAGE_BITS
    packed = units >> _PAGE_BITS + _PLACE_BITS << _PLACE_BITS | pages.repeat(tokens.sizes)[places]
    packed |= np.arange(len(units), dtype=np.uint64)
    packed.sort()
    order, keys = (packed & (1 << _PLACE_BITS) - 1).view(np.intp), packed >> _PLACE_BITS
    new = np.ones(len(order) + 1, bool)
    new[1:-1] = keys[1:] != keys[:-1]
    tails, unit = new[1:].nonzero()[0], new[:-1].cumsum()
    counts = np.bincount(unit, _nearness(tokens, terms)[places[order]])[1:]
    worth = np.bincount(unit, worth[order])[1:] / np.bincount(unit)[1:]
    weights = np.log1p(counts, dtype=np.float32) * np.exp(worth, dtype=np.float32)

    # A unit's last occurrence gives its echo: a site's name comes first in a title, where its company varies.
    lasts, echoes = order[tails], _echoes(contexts, tokens)
    bounds = pairwise([*packed[tails].searchsorted(pages).tolist(), len(tails)])
    vectors = []
    for context, commonness, (start, end) in zip(contexts, _commonness(contexts), bounds, strict=True):
        kept = _heaviest(weights[start:end]) + start
        last, traits = lasts[kept], replace(context.traits, commonness=commonness)
        vectors.append(
            Vector(units[last], weights[kept], context.role, context.bearers, traits, echoes[places[last]])
        )
    return vectors


def _words_and_pairs(tokens: _Tokens, method: Method) -> list[_Occurrences]:
    terms, hashes = method.weighting.nearness, tokens.hashes
    idf = tokens.rarities * np.float32(STEP)
    digits = tokens.kinds == DIGIT
    idf[digits] = np.minimum(1.5 * tokens.lengths[digits] - 1, 9)  # a longer number is a rarer one
    # In a script without spaces, a word is a character and the next.
    if len(unspaced := ((tokens.kinds == IDEOGRAPH) & (tokens.lengths > 0)).nonzero()[0]):
        hashes = hashes.copy()
        hashes[unspaced] = chain(hashes[unspaced], hashes[unspaced + 1])
        idf[unspaced] += idf[unspaced + 1]
    places = ((idf > _LEAST_IDF) & (tokens.lengths > 0)).nonzero()[0]
    worth = (terms.idf * method.weighting.idf) * np.log(idf[places] / _USUAL_IDF)
    words, capitals = hashes[places], tokens.kinds[places] == UPPER
    # A capital marks a proper noun, but less surely on a common word, and never on a day or a month.
    capitals[capitals] = (words[capitals] != _calendar()).all(axis=0)
    proper = capitals * np.minimum(idf[places] / _COMMON_IDF, 1)
    parts = [_Occurrences(words, places, worth + terms.capital * proper)]
    if method.units.pairs:
        # One token may be skipped, as in "University of Ohio".
        lines, numbers = tokens.lines[places], digits[places]
        paired = ((lines[:-1] == lines[1:]) & (places[1:] - places[:-1] <= 2)).nonzero()[0]
        worth = np.minimum(worth[:-1], worth[1:]) + terms.pair
        worth += np.float32(terms.capital_pair) * (capitals[:-1] & capitals[1:])
        worth += np.float32(terms.number_pair) * (numbers[:-1] | numbers[1:])
        parts.append(_Occurrences(chain(words[:-1], words[1:])[paired], places[paired], worth[paired]))
    return parts


@cache
def _calendar() -> Hashes:
    return tokenise(_CALENDAR).hashes[:, None]


def _phrases(contexts: Sequence[Context], tokens: _Tokens, terms: Nearness) -> _Occurrences:
    """Entities and concepts. Each is as rare as its words together."""
    hashes, firsts, ends = zip(*(context.phrases for context in contexts if context.phrases), strict=True)
    shifts = (tokens.sizes.cumsum() - tokens.sizes).repeat(list(map(len, hashes)))
    spans = Spans(np.concatenate(hashes), np.concatenate(firsts) + shifts, np.concatenate(ends) + shifts)
    idf = np.minimum(spans.sums(tokens.rarities * (tokens.lengths > 0)), RAREST) * STEP
    kept = idf > _LEAST_IDF
    worth = (terms.idf * np.log(idf[kept] / _USUAL_IDF) + terms.phrase).astype(np.float32)
    return _Occurrences(spans.hashes[kept], spans.firsts[kept], worth)


def _nearness(tokens: _Tokens, terms: Nearness) -> Floats:
    """What an occurrence at each token counts for."""
    lines = terms.line_length * np.log(tokens.column("line_lengths") / np.float32(LONG_LINE))
    lines += np.float32(terms.same_line) * tokens.column("line_mentions")
    logs: Floats = lines[tokens.lines]
    logs += terms.far_from_name * np.log(1 + tokens.column("to_name") / np.float32(_SCALE))
    logs += terms.far_from_mention * np.log(1 + tokens.column("to_mention") / np.float32(_SCALE))
    return np.exp(logs)


def _heaviest(weights: Floats) -> Places:
    if len(weights) <= _KEPT:
        return np.arange(len(weights))
    places: Places = (weights >= np.partition(weights, -_KEPT)[-_KEPT]).nonzero()[0]
    return places[: 2 * _KEPT]  # however many tie


def _echoes(contexts: Sequence[Context], tokens: _Tokens) -> NDArray[np.uint32]:
    """For each token, a hash of its site and of the two tokens either side of it on its line."""
    echoes = short(np.array([context.traits.site for context in contexts], np.uint64)).repeat(tokens.sizes)
    words = short(tokens.hashes)
    for step in (1, 2):
        together = tokens.lines[step:] == tokens.lines[:-step]
        echoes[step:] += words[:-step] * together * (4 * step - 1)
        echoes[:-step] += words[step:] * together * (4 * step + 1)
    return echoes


def _commonness(contexts: Sequence[Context]) -> list[float]:
    """log10 of how often a name's two words would meet by chance in 10^9 words, within bounds."""
    rarities = rarity(np.concatenate([context.name for context in contexts])).reshape(-1, 2).tolist()
    return [min(max(3 - sum(both) * STEP / math.log(10), -2.0), 1.5) for both in rarities]
