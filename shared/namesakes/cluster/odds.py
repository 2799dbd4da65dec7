"""The default linkage: merge clusters while the odds say that they are one person, the surest first."""

import math

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from namesakes.cluster.clusters import Clusters
from namesakes.cluster.edges import Edges, Floats
from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Change, Index
from namesakes.cluster.neighbours import FLOOR, NEIGHBOURS, Neighbours
from namesakes.cluster.partition import Constraints
from namesakes.cluster.traits import COPY
from namesakes.methods.method import Method

# By how much the log odds must pass the threshold's in each round. A bounded number of rounds, in
# each of which every cluster may move, keeps the work in arrays (Monath et al. 2021).
_MARGINS = [margin for margin in (4, 3, 2, 1.5, 1, 0.7, 0.4, 0.2, 0, 0, 0, 0) for _ in range(2)]
_SAMPLE, _MOST_LARGE, _LARGE_MARGIN, _LARGE_ROUNDS = 16, 128, 2, 8
_SUGGESTED = -1  # log odds
_UNMERGED = 0.6  # pairs that were left apart are one person less often than their log odds say, by this
_ALONE = 0.85  # how often a page with no neighbour at all is its person's only one
_NO_SUPPORT, _COPY_SUPPORT = 0.02, 0.5


class OddsLinkage:
    def __init__(self, method: Method) -> None:
        self._method = method
        threshold = method.clustering.threshold
        self._bar = math.log(threshold / (1 - threshold)) if threshold < 1 else math.inf
        self._neighbours = Neighbours()

    @property
    def nbytes(self) -> int:
        return self._neighbours.nbytes

    def regroup(self, index: Index, change: Change, constraints: Constraints) -> Grouping:
        clusters, evidence = self.link(index, self.graph(index, change), constraints)
        # A page about several people suggests no merge between them, and is nobody's rival.
        several = index.traits.several
        plain = evidence.where(~(several[evidence.firsts] | several[evidence.seconds]))
        judged = clusters.judge(plain.between(clusters.labels))
        firsts, seconds, odds = judged.where(judged.weights > _SUGGESTED)
        suggestions = zip(firsts.tolist(), seconds.tolist(), _chance(odds - _UNMERGED).tolist(), strict=True)
        confidences = self._confidences(clusters, evidence, judged)
        return Grouping(clusters.labels, confidences, clusters.originals, list(suggestions))

    def graph(self, index: Index, change: Change) -> Edges:
        self._neighbours.update(index, change)
        return self._neighbours.edges()

    def link(self, index: Index, edges: Edges, constraints: Constraints) -> tuple[Clusters, Edges]:
        """The people, and the evidence between pages that they rest on."""
        clusters = Clusters(
            index.traits, edges.where(edges.weights == COPY), constraints, self._method.clustering.odds
        )
        # Between two stories the strongest pair of copies counts, once.
        evidence = edges._replace(weights=edges.weights - FLOOR).between(clusters.originals, np.maximum)

        # Pages about several people sit the rounds out, and then join one person, so they bridge none.
        aside = np.bincount(clusters.labels, ~index.traits.several, len(index)) == 0
        between = evidence.between(clusters.labels)
        self._merge_in_rounds(clusters, between.where(~aside[between.firsts] & ~aside[between.seconds]))
        self._merge_large(clusters, index, aside)
        if len(offers := (aside[between.firsts] != aside[between.seconds]).nonzero()[0]):
            judged = clusters.judge(between.where(offers).between(clusters.labels))
            clusters.merge(judged.where(judged.weights > self._bar), aside)
        return clusters, evidence

    def _merge_in_rounds(self, clusters: Clusters, edges: Edges) -> None:
        judged = clusters.judge(edges)
        best = judged.weights.max(initial=-np.inf)
        for margin in _MARGINS:
            if best > self._bar + margin:
                clusters.merge(judged.where(judged.weights > self._bar + margin))
                edges = edges.between(clusters.labels)
                judged = clusters.judge(edges)
                best = judged.weights.max(initial=-np.inf)

    def _merge_large(self, clusters: Clusters, index: Index, aside: NDArray[np.bool_]) -> None:
        """A large cluster's pages have only each other as neighbours, so compare samples of such clusters."""
        counts = np.bincount(clusters.labels, minlength=len(index)) * ~aside
        if np.count_nonzero(counts >= NEIGHBOURS) < 2:
            return
        large = [
            label for label in np.argsort(-counts, kind="stable")[:_MOST_LARGE] if counts[label] >= NEIGHBOURS
        ]
        stories = np.unique(clusters.originals)
        nodes = np.sort(
            np.concatenate([stories[clusters.labels[stories] == label][:_SAMPLE] for label in large])
        )
        sample = Index(self._method.similarity)
        fresh = sample.update({index.keys[node]: index.vectors[node] for node in nodes.tolist()}).fresh
        block = np.triu(np.vstack([block for _, block in sample.similarities(fresh)]))
        rows, columns = np.nonzero(block > FLOOR)
        edges = Edges(nodes[rows], nodes[columns], block[rows, columns].astype(float) - FLOOR)
        for _ in range(_LARGE_ROUNDS):
            edges = edges.between(clusters.labels)
            # As if neither side had more pages than one sample.
            shares = _SAMPLE / np.maximum(np.bincount(clusters.labels[nodes], minlength=len(index)), _SAMPLE)
            scaled = edges._replace(weights=edges.weights * shares[edges.firsts] * shares[edges.seconds])
            judged = clusters.judge(scaled, _SAMPLE)
            if not (sure := judged.weights > self._bar + _LARGE_MARGIN).any():
                return
            clusters.merge(judged.where(sure))

    def _confidences(self, clusters: Clusters, evidence: Edges, judged: Edges) -> Floats:
        """That a page is about its cluster's main person or, if it is alone, that it is rightly so."""
        labels = clusters.labels
        together = _chance(
            confidence_features(clusters, evidence) @ astuple(self._method.clustering.confidence)
        )
        rival = np.full(len(labels), -np.inf)
        for ends in (judged.firsts, judged.seconds):
            np.maximum.at(rival, ends, judged.weights)
        return np.where(np.bincount(labels)[labels] > 1, together, _ALONE * _chance(-rival[labels]))


def confidence_features(clusters: Clusters, evidence: Edges) -> Floats:
    """A row for each page, in the order of the fields of `Confidence`."""
    labels, originals = clusters.labels, clusters.originals
    ends = np.concatenate([evidence.firsts, evidence.seconds])
    inside = labels[evidence.firsts] == labels[evidence.seconds]
    support, rivalry = (
        np.bincount(ends, np.tile(evidence.weights * side, 2), len(labels))[originals]
        for side in (inside, ~inside)
    )
    support = support + _COPY_SUPPORT * (np.bincount(originals)[originals] > 1)
    logs = np.log([support + _NO_SUPPORT, rivalry + _NO_SUPPORT, clusters.sizes[labels]])
    return np.column_stack([*logs, np.ones(len(labels))])


def _chance(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance
