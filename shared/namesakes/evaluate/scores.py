"""The measures of the WePS campaigns. A page may be in several clusters, on either side."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import NamedTuple

Clusters = Sequence[Collection[str]]
_Membership = dict[str, frozenset[int]]

BASELINES: dict[str, Callable[[Collection[str]], Clusters]] = {
    "all-in-one": lambda pages: [pages],
    "one-in-one": lambda pages: [[page] for page in pages],
    "combined": lambda pages: [pages, *([page] for page in pages)],
}


class Scores(NamedTuple):
    precision: float  # this and the next three are B-cubed
    recall: float
    f: float  # at alpha 0.5
    f_02: float
    purity: float
    inverse_purity: float
    purity_f: float
    purity_f_02: float


def score(people: Clusters, clusters: Clusters) -> Scores:
    """Pages that are in no person are dropped, and those in no cluster stand alone."""
    gold = _membership(people)
    kept = [scored for cluster in clusters if (scored := gold.keys() & cluster)]
    ours = _membership([*kept, *({page} for page in sorted(gold.keys() - set().union(*kept)))])
    precision, recall = _bcubed(ours, gold), _bcubed(gold, ours)
    purity, inverse = _purity(ours, gold), _purity(gold, ours)
    return Scores(
        *(precision, recall, f_measure(precision, recall, 0.5), f_measure(precision, recall, 0.2)),
        *(purity, inverse, f_measure(purity, inverse, 0.5), f_measure(purity, inverse, 0.2)),
    )


def f_measure(precision: float, recall: float, alpha: float) -> float:
    return 1 / (alpha / precision + (1 - alpha) / recall)


def average(scores: Iterable[Scores]) -> Scores:
    return Scores(*map(fmean, zip(*scores, strict=True)))


def uir(first: Sequence[Scores], second: Sequence[Scores]) -> float:
    """The share of names where `first` is no worse in precision and in recall, less the reverse."""

    def no_worse(a: Scores, b: Scores) -> bool:
        return a.precision >= b.precision - 1e-12 and a.recall >= b.recall - 1e-12

    return fmean(no_worse(a, b) - no_worse(b, a) for a, b in zip(first, second, strict=True))


def _membership(clusters: Clusters) -> _Membership:
    numbers = defaultdict(set)
    for number, cluster in enumerate(clusters):
        for page in cluster:
            numbers[page].add(number)
    return {page: frozenset(found) for page, found in numbers.items()}


def _bcubed(ours: _Membership, theirs: _Membership) -> float:
    """Extended B-cubed precision; swap the two for recall. Pages placed alike on both sides count as one."""
    kinds = Counter((ours[page], theirs[page]) for page in ours)
    placements = Counter(ours.values())
    by_cluster, by_pair = defaultdict(list), defaultdict(list)
    for placement in placements:
        for cluster in placement:
            by_cluster[cluster].append(placement)
    for kind in kinds:
        for pair in product(*kind):
            by_pair[pair].append(kind)
    company = {
        placement: sum(placements[p] for p in set().union(*(by_cluster[c] for c in placement)))
        for placement in placements
    }
    total = 0.0
    for (own, gold), count in kinds.items():
        agreement = sum(
            kinds[other] * min(1, len(gold & other[1]) / len(own & other[0]))
            for other in set().union(*(by_pair[pair] for pair in product(own, gold)))
        )
        total += count * agreement / company[own]
    return total / len(ours)


def _purity(ours: _Membership, theirs: _Membership) -> float:
    best: Counter[int] = Counter()
    for (cluster, _), count in Counter(p for page in ours for p in product(ours[page], theirs[page])).items():
        best[cluster] = max(best[cluster], count)
    return best.total() / sum(map(len, ours.values()))
