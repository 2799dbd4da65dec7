"""A name's clusters as they grow, and the odds that two of them are one person."""

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from namesakes.cluster.edges import Edges, Floats
from namesakes.cluster.index import Nodes
from namesakes.cluster.partition import Constraints, Partition
from namesakes.cluster.traits import TraitTable, conflict
from namesakes.methods.method import Odds

_NO_EVIDENCE = 0.005
_FEW = 10  # added to the number of clusters, so that a name's first pages are not merged too readily


class Clusters:
    """It starts from the must-links and the copies. The arrays of sizes and facts are by label."""

    def __init__(self, traits: TraitTable, copies: Edges, constraints: Constraints, odds: Odds) -> None:
        self._traits, self._odds = traits, odds
        size = len(traits.facts)
        self._partition, stories = Partition(size, constraints), Partition(size)
        for pair in zip(copies.firsts.tolist(), copies.seconds.tolist(), strict=True):
            if self._partition.merge(*pair):
                stories.merge(*pair)
        self.originals = stories.labels()
        self._masses = 1 / np.bincount(self.originals)[self.originals]  # a story's copies count as one page
        self._stating = np.flatnonzero(traits.facts.any(axis=1))
        self._recount()

    def features(self, edges: Edges, largest: float = np.inf) -> list[Floats | float]:
        """What `Odds` weighs, in the order of its fields."""
        ours, theirs = self._log_sizes[edges.firsts], self._log_sizes[edges.seconds]
        # A conflict counts as far as both clusters' pages state facts: one stray initial rules nothing out.
        conflicts = np.sqrt(self._stated[edges.firsts] * self._stated[edges.seconds])
        if len(both := np.flatnonzero(conflicts)):
            conflicts[both] *= conflict(self._facts[edges.firsts[both]], self._facts[edges.seconds[both]])
        return [
            np.log(edges.weights + _NO_EVIDENCE),
            np.minimum(np.minimum(ours, theirs), np.log(largest)),
            np.minimum(np.maximum(ours, theirs), np.log(largest)),
            np.log(np.count_nonzero(self.sizes) + _FEW),
            self._traits.commonness,
            conflicts,
            1,
        ]

    def judge(self, edges: Edges, largest: float = np.inf) -> Edges:
        """Edges between labels, with their evidence turned into log odds."""
        odds = np.zeros(len(edges.weights))
        for term, feature in zip(astuple(self._odds), self.features(edges, largest), strict=True):
            odds += term * feature
        odds[self._partition.forbidden(edges.firsts, edges.seconds)] = -np.inf
        return edges._replace(weights=odds)

    def merge(self, judged: Edges, movers: NDArray[np.bool_] | None = None) -> None:
        """Each cluster, or each of `movers`, joins its best neighbour if that one stays where it is."""
        nodes = np.arange(len(self.labels))
        order = np.argsort(-judged.weights, kind="stable")
        best = np.full(len(nodes), len(order))  # the rank of each cluster's best edge
        for ends in (judged.firsts, judged.seconds):
            np.minimum.at(best, ends[order], np.arange(len(order)))
        moving = np.flatnonzero((best < len(order)) & (True if movers is None else movers))
        moving = moving[np.argsort(best[moving], kind="stable")]
        targets = nodes.copy()
        targets[moving] = (judged.firsts + judged.seconds)[order[best[moving]]] - moving
        targets = np.where((targets[targets] == nodes) & (nodes < targets), nodes, targets)
        moving = moving[(targets[moving] != moving) & (targets[targets[moving]] == targets[moving])]

        # Two newcomers might conflict with each other, so only one a round may bring a new fact.
        bringing = (self._facts[moving] & ~self._facts[targets[moving]]).any(axis=1)
        taught = set()
        for mover, target, brings in zip(
            moving.tolist(), targets[moving].tolist(), bringing.tolist(), strict=True
        ):
            if (
                not (brings and target in taught and movers is None)
                and self._partition.merge(mover, target)
                and brings
            ):
                taught.add(target)
        self._recount()

    def _recount(self) -> None:
        self.labels: Nodes = self._partition.labels()
        self.sizes = np.bincount(self.labels, self._masses, len(self.labels))
        self._log_sizes = np.log(np.maximum(self.sizes, 1))
        self._facts = np.zeros_like(self._traits.facts)
        np.bitwise_or.at(self._facts, self.labels[self._stating], self._traits.facts[self._stating])
        stating = np.bincount(self.labels[self._stating], self._masses[self._stating], len(self.labels))
        self._stated = stating / np.maximum(self.sizes, 1)
