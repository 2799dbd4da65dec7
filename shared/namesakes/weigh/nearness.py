"""The default method's weights: what stands near the name, in running text, is what describes the person.

A call of NumPy costs more than one page's tokens do, so several pages are weighed end to end. No line
and no unit runs from one into the next, so a page's vector is the same in any company.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.batching import batches
from namesakes.extract.positions import LONG_LINE
from namesakes.messages import Context, Details, Flag, Vector
from namesakes.methods.method import Method, Nearness
from namesakes.text.background import RAREST, STEP, rarity, short
from namesakes.text.spans import Spans
from namesakes.text.tokens import Hashes, chain
from namesakes.weigh.words import LEAST_IDF, Floats, Places, Words, find_words, heaviest, weigh_passages

_KEPT = 200  # the heaviest units
_SCALE = 50  # characters
_USUAL_IDF = 6
_TOKENS = 12_000  # weighed at once, and one page more
_PLACE_BITS, _PAGE_BITS = 17, 7  # a token begins at most four occurrences


class _Occurrences(NamedTuple):
    units: Hashes
    places: Places  # of the first token
    worth: Floats
    idf: Floats
    beside: Floats  # what it counts for as a word right beside the name
    flags: NDArray[np.uint8]

    @classmethod
    def of_phrases(cls, units: Hashes, places: Places, worth: Floats, idf: Floats) -> "_Occurrences":
        return cls(units, places, worth, idf, np.zeros_like(worth), np.zeros(len(units), np.uint8))


class _Tokens:
    """The columns of some contexts, joined."""

    def __init__(self, contexts: Sequence[Context]) -> None:
        self._contexts = contexts
        self.sizes = np.array([len(context.hashes) for context in contexts])
        self.hashes, self.kinds, self.lengths = map(self.column, ("hashes", "kinds", "lengths"))
        lines = np.array([len(context.line_lengths) for context in contexts])
        self.lines = self.column("lines") + (lines.cumsum() - lines).repeat(self.sizes)

    def column(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(context, name) for context in self._contexts])


def weigh_contexts(contexts: Sequence[Context], method: Method) -> list[Vector]:
    parts = batches(contexts, lambda context: len(context.hashes), _TOKENS, 1 << _PAGE_BITS)
    return [vector for part in parts for vector in _weigh(part, method)]


def _weigh(contexts: Sequence[Context], method: Method) -> list[Vector]:
    """A unit's weight is ln(1 + its count, by nearness) times the mean worth of its occurrences."""
    terms, tokens = method.weighting.nearness, _Tokens(contexts)
    words = find_words(tokens.hashes, tokens.kinds, tokens.lengths)
    parts = [_words(words, tokens, method)]
    if method.units.pairs:
        parts.append(_pairs(words, tokens, method))
    if any(context.phrases for context in contexts):
        parts.append(_phrases(contexts, tokens, terms))
    units, places, worth, idf, beside, flags = map(np.concatenate, zip(*parts, strict=True))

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

    # A site's name comes first in a title, among ever different words. So a unit's last place is the one
    # that shows whether it is part of a template.
    lasts, echoes = order[tails], _echoes(tokens)
    flags = np.bitwise_or.reduceat(flags[order], new[:-1].nonzero()[0])
    beside = np.log1p(np.bincount(unit, beside[order])[1:]) * np.sqrt(idf[lasts])
    beside = (beside * (1 + terms.beside_capital * (flags & Flag.CAPITAL > 0))).astype(np.float16)
    rarities = np.rint(idf[lasts] / STEP).astype(np.uint8)

    bounds = pairwise([*packed[tails].searchsorted(pages).tolist(), len(tails)])
    stories = weigh_passages([context.page for context in contexts], terms)
    vectors = []
    for context, story, (start, end) in zip(contexts, stories, bounds, strict=True):
        kept = heaviest(weights[start:end], _KEPT) + start
        last = lasts[kept]
        details = Details(beside[kept], rarities[kept], flags[kept], *story)
        about = context.role, context.bearers, context.traits
        vectors.append(Vector(units[last], weights[kept], *about, echoes[places[last]], details))
    return vectors


def _words(words: Words, tokens: _Tokens, method: Method) -> _Occurrences:
    terms = method.weighting.nearness
    worth = _worth(words.idf, method) + terms.capital * words.properness()
    distances = tokens.column("to_name")[words.places].astype(np.float32)
    on_its_line = tokens.column("line_mentions")[tokens.lines[words.places]]
    beside = np.exp(-distances / terms.beside_scale) * (on_its_line & (distances < terms.beside_reach))

    continues = np.zeros(len(worth), bool)
    continues[1:] = words.capitals[:-1] & words.capitals[1:] & _adjacent(words, tokens, 1)
    describes = on_its_line & (distances < terms.describing_reach)
    flags = ~continues * Flag.WORD + words.capitals * Flag.CAPITAL
    flags += words.numbers * Flag.NUMBER + describes * Flag.DESCRIBES
    return _Occurrences(words.hashes, words.places, worth, words.idf, beside, flags.astype(np.uint8))


def _pairs(words: Words, tokens: _Tokens, method: Method) -> _Occurrences:
    """One token may be skipped, as in "University of Ohio". A pair is as rare as its commoner word."""
    terms = method.weighting.nearness
    firsts = _adjacent(words, tokens, 2).nonzero()[0]
    seconds = firsts + 1
    idf = np.minimum(words.idf[firsts], words.idf[seconds])
    worth = _worth(idf, method) + terms.pair
    worth += np.float32(terms.capital_pair) * (words.capitals[firsts] & words.capitals[seconds])
    worth += np.float32(terms.number_pair) * (words.numbers[firsts] | words.numbers[seconds])
    units = chain(words.hashes[firsts], words.hashes[seconds])
    return _Occurrences.of_phrases(units, words.places[firsts], worth, idf)


def _adjacent(words: Words, tokens: _Tokens, reach: int) -> NDArray[np.bool_]:
    """For each word but the last, whether the next is on its line and within so many tokens."""
    lines = tokens.lines[words.places]
    return np.asarray((lines[:-1] == lines[1:]) & (np.diff(words.places) <= reach))


def _worth(idf: Floats, method: Method) -> Floats:
    power = method.weighting.nearness.idf * method.weighting.idf
    return np.asarray(power * np.log(idf / _USUAL_IDF))


def _phrases(contexts: Sequence[Context], tokens: _Tokens, terms: Nearness) -> _Occurrences:
    """Entities and concepts. Each is as rare as its words together."""
    hashes, firsts, ends = zip(*(context.phrases for context in contexts if context.phrases), strict=True)
    shifts = (tokens.sizes.cumsum() - tokens.sizes).repeat(list(map(len, hashes)))
    spans = Spans(np.concatenate(hashes), np.concatenate(firsts) + shifts, np.concatenate(ends) + shifts)
    idf = np.minimum(spans.sums(rarity(tokens.hashes) * (tokens.lengths > 0)), RAREST) * STEP
    kept = idf > LEAST_IDF
    worth = (terms.idf * np.log(idf[kept] / _USUAL_IDF) + terms.phrase).astype(np.float32)
    return _Occurrences.of_phrases(
        spans.hashes[kept], spans.firsts[kept], worth, idf[kept].astype(np.float32)
    )


def _nearness(tokens: _Tokens, terms: Nearness) -> Floats:
    """What an occurrence at each token counts for."""
    lines = terms.line_length * np.log(tokens.column("line_lengths") / np.float32(LONG_LINE))
    lines += np.float32(terms.same_line) * tokens.column("line_mentions")
    logs: Floats = lines[tokens.lines]
    logs += terms.far_from_name * np.log(1 + tokens.column("to_name") / np.float32(_SCALE))
    logs += terms.far_from_mention * np.log(1 + tokens.column("to_mention") / np.float32(_SCALE))
    return np.exp(logs)


def _echoes(tokens: _Tokens) -> NDArray[np.uint32]:
    """For each token, a hash of the two tokens either side of it on its line. It is 0 if there are none."""
    echoes = np.zeros(len(tokens.hashes), np.uint32)
    words = short(tokens.hashes)
    for step in (1, 2):
        together = tokens.lines[step:] == tokens.lines[:-step]
        echoes[step:] += words[:-step] * together * (4 * step - 1)
        echoes[:-step] += words[step:] * together * (4 * step + 1)
    return echoes
