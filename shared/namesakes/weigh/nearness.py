"""The default method's weights: what stands near the name, in running text, is what describes the person."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from namesakes.extract.context import LONG_LINE
from namesakes.extract.spans import Spans
from namesakes.extract.tokens import DIGIT, UPPER, Hashes, chain
from namesakes.messages import Context, Vector
from namesakes.methods.method import Method, Nearness
from namesakes.weigh.background import RAREST, STEP, rarity, short

Floats = NDArray[np.float64]

_KEPT = 200  # the heaviest units
_SCALE = 50  # characters
_AROUND, _POSITIONS = np.array([-2, -1, 1, 2]), np.array([3, 5, 7, 9], np.uint64)
_LEAST_IDF, _USUAL_IDF = 0.3, 6


def weigh_context(context: Context, method: Method) -> Vector:
    """A unit's weight is ln(1 + its count, by nearness) times the mean worth of its occurrences."""
    terms = method.weighting.nearness
    rarities = rarity(np.concatenate([context.hashes, context.name]))
    idf = rarities[: len(context.hashes)] * STEP
    digits = context.kinds == DIGIT
    idf[digits] = np.minimum(1.5 * context.lengths[digits] - 1, 9)  # a longer number is a rarer one
    idf *= context.lengths > 0
    words = np.flatnonzero(idf > _LEAST_IDF)
    worth = (terms.idf * method.weighting.idf) * np.log(idf[words] / _USUAL_IDF)
    capitals = context.kinds[words] == UPPER

    parts = [(context.hashes[words], words, worth + terms.capital * capitals)]
    if method.units.pairs:
        # One token may be skipped, as in "University of Ohio".
        lines, numbers = context.lines[words], digits[words]
        paired = (lines[:-1] == lines[1:]) & (words[1:] - words[:-1] <= 2)
        pair_worth = np.minimum(worth[:-1], worth[1:]) + terms.pair
        pair_worth += terms.capital_pair * (capitals[:-1] & capitals[1:])
        pair_worth += terms.number_pair * (numbers[:-1] | numbers[1:])
        parts.append(
            (chain(parts[0][0][:-1], parts[0][0][1:])[paired], words[:-1][paired], pair_worth[paired])
        )
    if context.phrases:
        parts.append(_phrases(context, terms, rarities))

    occurrences, places, worth = map(np.concatenate, zip(*parts, strict=True))
    hashes, weights, nearest = _sum_up(occurrences, _nearness(context, terms)[places], worth)
    traits = replace(context.traits, commonness=_commonness(rarities[len(context.hashes) :]))
    echoes = _echoes(context, places[nearest])
    return Vector(hashes, weights.astype(np.float32), context.role, context.bearers, traits, echoes)


def _nearness(context: Context, terms: Nearness) -> Floats:
    """What an occurrence at each token counts for."""
    lines = terms.same_line * context.line_mentions + terms.line_length * np.log(
        context.line_lengths / LONG_LINE
    )
    logs: Floats = lines[context.lines]
    logs += terms.far_from_name * np.log(1 + context.to_name / _SCALE)
    logs += terms.far_from_mention * np.log(1 + context.to_mention / _SCALE)
    return np.exp(logs)


def _phrases(
    context: Context, terms: Nearness, rarities: NDArray[np.uint8]
) -> tuple[Hashes, NDArray[np.intp], Floats]:
    """Capitalised entities and concepts that do not hold the name. Each is as rare as its words together."""
    assert context.phrases
    hashes, firsts, ends = context.phrases
    spans = Spans(hashes, firsts.astype(np.intp), ends.astype(np.intp))
    own = (context.hashes == context.name[:, None]).any(axis=0)
    idf = np.minimum(spans.sums(rarities[: len(own)] * (context.lengths > 0)), RAREST) * STEP
    kept = (idf > _LEAST_IDF) & (spans.sums(own) == 0) & (context.kinds[spans.firsts] == UPPER)
    return hashes[kept], spans.firsts[kept], terms.idf * np.log(idf[kept] / _USUAL_IDF) + terms.phrase


def _sum_up(occurrences: Hashes, counts: Floats, worth: Floats) -> tuple[Hashes, Floats, NDArray[np.intp]]:
    """The heaviest units, their weights, and the occurrence of each that counts most."""
    # One sort of numbers: the top of the hash, then the count falling, then the place.
    falling = (255 / (1 + 4 * counts)).astype(np.uint32)
    packed = np.sort(occurrences >> 24 << 24 | falling << 16 | np.arange(len(counts), dtype=np.uint32))
    order, units = packed.astype(np.uint16).astype(np.intp), packed >> 24
    starts = np.ones(len(order) + 1, bool)
    starts[1:-1] = units[1:] != units[:-1]
    bounds = np.flatnonzero(starts)
    firsts = bounds[:-1]
    worth = np.add.reduceat(worth[order], firsts) / (bounds[1:] - firsts)
    weights = np.log1p(np.add.reduceat(counts[order], firsts)) * np.exp(worth)
    if len(weights) > _KEPT:
        heaviest = np.flatnonzero(weights >= np.partition(weights, -_KEPT)[-_KEPT])[: 2 * _KEPT]
        firsts, weights = firsts[heaviest], weights[heaviest]
    return occurrences[order[firsts]], weights, order[firsts]


def _echoes(context: Context, places: NDArray[np.intp]) -> NDArray[np.uint32]:
    """A unit with the same words around it on two pages of one site belongs to the site's template."""
    around = places[:, None] + _AROUND
    on_line = context.lines.take(around, mode="clip") == context.lines[places, None]
    words = (context.hashes.take(around, mode="clip") * on_line) @ _POSITIONS
    return short(words + np.uint64(context.traits.site))


def _commonness(rarities: NDArray[np.uint8]) -> float:
    """log10 of how often the name's two words would meet by chance in 10^9 words, within bounds."""
    return min(max(3 - sum(rarities.tolist()) * STEP / np.log(10).item(), -2.0), 1.5)
