"""A name's clusters as they grow, and the odds that two of them are one person."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.edges import Edges
from namesakes.cluster.index import Nodes
from namesakes.cluster.partition import Constraints, Partition
from namesakes.cluster.traits import TraitTable, conflict
from namesakes.methods.method import Odds

_NO_EVIDENCE = 0.005
_FEW = 10  # added to the number of clusters, so that a name's first pages are not merged too readily
_MANY = 200  # clusters, which say more of how ambiguous a name is than its words do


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
        masses = 1 / np.bincount(self.originals)[self.originals]  # a story's copies count as one page
        self.labels: Nodes = np.arange(size)
        self.sizes: NDArray[Any] = masses
        self._stating: NDArray[Any] = masses * traits.facts.any(axis=1)
        self._facts = traits.facts.copy()
        self._relabel(self._partition.labels())

    def judge(self, edges: Edges, largest: float = np.inf) -> Edges:
        """Edges between labels, with their evidence turned into log odds."""
        firsts, seconds, evidence = edges
        terms, sizes = self._odds, np.maximum(self.sizes, 1)
        logs = np.log(np.minimum(sizes, largest))
        ours, theirs = logs[firsts], logs[seconds]
        odds = terms.evidence * np.log(evidence + _NO_EVIDENCE)
        odds += terms.smaller * np.minimum(ours, theirs) + terms.larger * np.maximum(ours, theirs)
        count = np.count_nonzero(self.sizes)
        commonness = self._traits.commonness / (1 + count / _MANY)
        odds += terms.clusters * math.log(count + _FEW) + terms.commonness * commonness + terms.constant
        # A conflict counts as far as both clusters' pages state facts: one stray initial rules nothing out.
        stated = self._stating / sizes
        shares = stated[firsts] * stated[seconds]
        if len(both := shares.nonzero()[0]):
            both = both[conflict(self._facts[firsts[both]], self._facts[seconds[both]])]
            odds[both] += terms.conflict * np.sqrt(shares[both])
        if forbidden := self._partition.forbidden(firsts, seconds):
            odds[forbidden] = -np.inf
        return Edges(firsts, seconds, odds)

    def merge(self, judged: Edges, movers: NDArray[np.bool_] | None = None) -> None:
        """Each cluster, or each of `movers`, joins its best neighbour if that one stays where it is."""
        order = (-judged.weights).argsort(kind="stable")
        ends = np.array((judged.firsts[order], judged.seconds[order])).T.ravel()
        best = np.full(len(self.labels), len(ends))  # where each cluster first stands among the ends
        np.minimum.at(best, ends, np.arange(len(ends)))
        places = np.sort(best[best < len(ends)])
        if movers is not None:
            places = places[movers[ends[places]]]
        choices = dict(zip(ends[places].tolist(), ends[places ^ 1].tolist(), strict=True))
        bringing = (self._facts[ends[places]] & ~self._facts[ends[places ^ 1]]).any(axis=1).tolist()

        taught: set[int] = set()
        joined: list[int] = []
        for (mover, target), brings in zip(choices.items(), bringing, strict=True):
            # A target stays if it has no choice, or if it is the lower of two that choose each other.
            choice = choices.get(target)
            if choice is not None and not (choices.get(choice) == target < choice):
                continue
            # Two newcomers might conflict with each other, so only one a round may bring a new fact.
            if not (brings and target in taught) and self._partition.merge(mover, target):
                joined += (mover, target)
                if brings and movers is None:
                    taught.add(target)
        labels = np.arange(len(self.labels))
        labels[joined] = [self._partition.find(label) for label in joined]
        self._relabel(labels)

    def _relabel(self, labels: Nodes) -> None:
        """Add each cluster to the one that has its new label."""
        self.labels = labels[self.labels]
        stating = self._stating.nonzero()[0]
        np.bitwise_or.at(self._facts, labels[stating], self._facts[stating])
        self.sizes = np.bincount(labels, self.sizes, len(labels))
        self._stating = np.bincount(labels, self._stating, len(labels))
