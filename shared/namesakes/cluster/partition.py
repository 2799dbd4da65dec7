"""Merge pages into groups without breaking a user's constraints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from namesakes.cluster.index import Nodes


class Constraints(NamedTuple):
    together: Sequence[Sequence[int]] = ()  # must-link: the pages of each are one person
    apart: Sequence[tuple[Sequence[int], Sequence[int]]] = ()  # cannot-link: none of these with any of those


UNCONSTRAINED = Constraints()


class Partition:
    """A union-find in which a group's label is its lowest node."""

    def __init__(self, size: int, constraints: Constraints = UNCONSTRAINED) -> None:
        self._parents = list(range(size))
        self._sides: dict[int, set[int]] = {}  # by label; the sides 2i and 2i + 1 must stay apart
        for number, sides in enumerate(constraints.apart):
            for side, nodes in enumerate(sides, 2 * number):
                for node in nodes:
                    self._sides.setdefault(node, set()).add(side)
        for nodes in constraints.together:
            for node in nodes[1:]:
                self.merge(nodes[0], node)

    def merge(self, first: int, second: int) -> bool:
        """Join two pages' groups, unless that would break a cannot-link. Say whether they are now one."""
        low, high = self.find(first), self.find(second)
        if low > high:
            low, high = high, low
        if low != high and high in self._sides:
            if self._parted(low, high):
                return False
            self._sides.setdefault(low, set()).update(self._sides.pop(high))
        self._parents[high] = low
        return True

    def merge_all(self, firsts: Nodes, seconds: Nodes) -> None:
        """Merge pairs in the order given, which should be the strongest first."""
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            self.merge(first, second)

    def forbidden(self, firsts: Nodes, seconds: Nodes) -> list[int]:
        """Which of these pairs of labels a cannot-link keeps apart."""
        if not (bound := list(self._sides)):
            return []
        both = np.flatnonzero(np.isin(firsts, bound) & np.isin(seconds, bound))
        return [pair for pair in both.tolist() if self._parted(int(firsts[pair]), int(seconds[pair]))]

    def labels(self) -> Nodes:
        labels = np.array(self._parents, np.intp)
        while ((above := labels[labels]) != labels).any():
            labels = above
        return labels

    def _parted(self, first: int, second: int) -> bool:
        return any(side ^ 1 in self._sides.get(first, ()) for side in self._sides[second])

    def find(self, node: int) -> int:
        parents = self._parents
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node
