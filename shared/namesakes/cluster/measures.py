"""Compare pairs of pages in detail. A pair's measures depend on its two pages alone."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.edges import Floats, find, sum_by
from namesakes.cluster.index import Nodes, ranges
from namesakes.cluster.traits import template_part
from namesakes.messages import Details, Flag, Vector
from namesakes.methods.method import Linkage, Method
from namesakes.methods.scorer import Discounts
from namesakes.text.background import STEP, short

_PAIRS = 4096  # compared at once
_HASH_BITS = 44  # of a key, below the number of its page


class Measure(IntEnum):
    """The columns of the measures. The first six are cosines, less the part that a template gives."""

    OVERALL = 0  # the mean of NEAR, UNUSUAL, BESIDE and PAGE
    NEAR = 1  # of the units near the name, by their weights
    UNUSUAL = 2  # the same, with stock units discounted
    RARE = 3  # the same, with only rare units
    BESIDE = 4  # of the words right beside the name
    PAGE = 5  # of the heaviest words of the whole page
    VERBATIM = 6  # the part of the cosine near the name that is a template's own text
    SAME_SITE = 7
    WORDS = 8  # how many words they share that are no topic words; see topics.py
    TELLING = 9  # the same, with an everyday word counting only in part
    OWN = 10  # the share of their likeness that no template gives
    FILLED = 11  # 1 if they fill the slots of one text differently
    PAGE_WORDS = 12  # how many of the whole pages' heaviest words they share
    PAIRS = 13  # always 1, so that a sum counts the pairs


COSINES = slice(Measure.OVERALL, Measure.PAGE + 1)


class _Lists:
    """Some pages' ascending hashes, end to end."""

    def __init__(self, hashes: Sequence[NDArray[Any]]) -> None:
        self.sizes = np.array([len(each) for each in hashes], np.intp)
        self.hashes = np.concatenate(hashes)
        self.pages = np.arange(len(hashes)).repeat(self.sizes)

    def unit_length(self, weights: Floats) -> Floats:
        """The weights, with each page's scaled to a norm of 1."""
        weights = weights.astype(np.float32)
        norms = np.sqrt(np.bincount(self.pages, weights * weights, len(self.sizes))).astype(np.float32)
        return np.asarray(weights / np.maximum(norms, 1e-6)[self.pages])

    def shared(self, firsts: Nodes, seconds: Nodes) -> tuple[Nodes, Nodes, Nodes]:
        """For every hash that a pair of pages shares: the pair, and the hash's place in each page's list."""
        tops = (self.hashes >> max(0, 8 * self.hashes.itemsize - _HASH_BITS)).astype(np.int64)
        # Most hashes are on one page only, and so need not be looked for.
        ascending = np.sort(tops)
        places, _ = find(ascending[1:][ascending[1:] == ascending[:-1]], tops)
        tops, pages = tops[places], self.pages[places]
        sizes = np.bincount(pages, minlength=len(self.sizes))

        ours = ranges((sizes.cumsum() - sizes)[firsts], sizes[firsts])
        pairs = np.arange(len(firsts)).repeat(sizes[firsts])
        found, theirs = find(pages << _HASH_BITS | tops, (seconds << _HASH_BITS)[pairs] | tops[ours])
        return pairs[found], places[ours[found]], places[theirs]


def compare(
    vectors: Sequence[Vector], firsts: Nodes, seconds: Nodes, method: Method, discounts: Discounts
) -> Floats:
    """A row of measures for each pair of nodes. topics.py adds the everyday words to the counts of words."""
    measures = np.empty((len(firsts), len(Measure)), np.float32)
    for start in range(0, len(firsts), _PAIRS):
        some = slice(start, start + _PAIRS)
        nodes, ends = np.unique(np.concatenate([firsts[some], seconds[some]]), return_inverse=True)
        pages = [vectors[node] for node in nodes.tolist()]
        ours, theirs = ends.reshape(2, -1)
        measures[some] = _compare(pages, ours, theirs, method, discounts)
    return measures


def _compare(
    pages: list[Vector], firsts: Nodes, seconds: Nodes, method: Method, discounts: Discounts
) -> Floats:
    rules, details = method.clustering.linkage, [details_of(page) for page in pages]
    units = _Lists([page.hashes for page in pages])
    pairs, ours, theirs = units.shared(firsts, seconds)

    def total(parts: NDArray[Any]) -> Floats:
        return sum_by(pairs, parts, len(firsts))

    def products(weights: Floats) -> Floats:
        scaled = units.unit_length(weights)
        return np.asarray(scaled[ours] * scaled[theirs])

    weights = np.concatenate([page.weights for page in pages])
    rarities = np.concatenate([each.rarities for each in details])
    flags = np.concatenate([each.flags for each in details])
    near = products(weights)
    telling = (flags & Flag.WORD > 0) & (tellingness(rarities, flags, rules) == 1)
    measures = np.ones((len(firsts), len(Measure)), np.float32)
    measures[:, Measure.NEAR] = total(near)
    measures[:, Measure.UNUSUAL] = total(products(weights * discounts.of(short(units.hashes))))
    measures[:, Measure.RARE] = total(products(weights * np.maximum(rarities * STEP - rules.rare_idf, 0)))
    measures[:, Measure.BESIDE] = total(products(np.concatenate([each.beside for each in details])))
    measures[:, Measure.PAGE], measures[:, Measure.PAGE_WORDS] = _compare_pages(details, firsts, seconds)
    measures[:, Measure.WORDS] = measures[:, Measure.TELLING] = total(telling[ours] & telling[theirs])
    overall = [Measure.NEAR, Measure.UNUSUAL, Measure.BESIDE, Measure.PAGE]
    measures[:, Measure.OVERALL] = measures[:, overall].mean(axis=1)

    # Text that two pages have verbatim is a template if they are on one site, or fill its slots differently.
    echoes = np.concatenate([_echoes(page) for page in pages])
    echoed = echoes[ours] == echoes[theirs]
    sites = np.array([page.traits.site for page in pages], np.uint64)
    same_site = sites[firsts] == sites[seconds]
    filled = np.zeros(len(firsts), bool)
    suspects = (total(echoed & (echoes[ours] != 0)) >= rules.slots) & ~same_site
    filled[suspects] = _fill_slots(pages, firsts[suspects], seconds[suspects], rules)
    verbatim = total(near * echoed) * (same_site | filled) * method.similarity.templates
    template = template_part(verbatim.astype(np.float32), method.similarity)
    own = 1 - np.minimum(template / np.maximum(measures[:, Measure.NEAR], 1e-9), 1)
    measures[:, COSINES] *= own[:, None]
    measures[:, [Measure.WORDS, Measure.TELLING, Measure.PAGE_WORDS]] *= own[:, None]
    measures[:, Measure.OWN] = own
    measures[:, Measure.VERBATIM] = verbatim
    measures[:, Measure.SAME_SITE] = same_site
    measures[:, Measure.FILLED] = filled & method.similarity.templates
    return measures


def tellingness(rarities: NDArray[np.uint8], flags: NDArray[np.uint8], rules: Linkage) -> Floats:
    """What each unit counts for as a telling word: 1 if it is rare or a proper name, and else less."""
    idf = rarities * np.float32(STEP)
    idf += np.minimum(idf, rules.capital_idf) * (flags & Flag.CAPITAL > 0)
    return np.asarray(np.minimum(idf / rules.everyday_idf, 1) ** 2)


def details_of(vector: Vector) -> Details:
    assert vector.details, "the scorer's method always makes them"
    return vector.details


def _echoes(vector: Vector) -> NDArray[np.uint32]:
    assert vector.echoes is not None, "the scorer's method always makes them"
    return vector.echoes


def _compare_pages(details: list[Details], firsts: Nodes, seconds: Nodes) -> tuple[Floats, Nodes]:
    """The cosine of each pair of whole pages, and how many words they share."""
    words = _Lists([each.page_words for each in details])
    weights = words.unit_length(np.concatenate([each.page_weights for each in details]))
    pairs, ours, theirs = words.shared(firsts, seconds)
    return sum_by(pairs, weights[ours] * weights[theirs], len(firsts)), np.bincount(pairs, None, len(firsts))


def _fill_slots(pages: list[Vector], firsts: Nodes, seconds: Nodes, rules: Linkage) -> list[bool]:
    """For each pair, whether its pages describe the person with different words amid the same text.

    Writers vary an everyday word when they retell a story, so one slot must hold something more.
    """
    slots = {page: _slots(pages[page], rules) for page in {*firsts.tolist(), *seconds.tolist()}}
    verdicts = []
    for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
        ours, theirs = slots[first], slots[second]
        differing = [echo for echo in ours.keys() & theirs.keys() if ours[echo][0] != theirs[echo][0]]
        particular = any(ours[echo][1] or theirs[echo][1] for echo in differing)
        verdicts.append(len(differing) >= rules.slots and particular)
    return verdicts


def _slots(vector: Vector, rules: Linkage) -> dict[int, tuple[int, bool]]:
    """The words that describe the person, by their echoes, and whether each is a name, a number or rare."""
    details, echoes = details_of(vector), _echoes(vector)
    kept = (details.flags & Flag.DESCRIBES > 0) & (echoes != 0)
    flags = details.flags[kept]
    particular = (flags & Flag.NUMBER > 0) | (tellingness(details.rarities[kept], flags, rules) == 1)
    fillers = zip(vector.hashes[kept].tolist(), particular.tolist(), strict=True)
    return dict(zip(echoes[kept].tolist(), fillers, strict=True))
