"""A sparse graph, as parallel arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.index import Nodes

Floats = NDArray[np.floating[Any]]


class Edges(NamedTuple):
    firsts: Nodes
    seconds: Nodes
    weights: Floats  # an entry for each edge, or a row

    def where(self, kept: NDArray[np.bool_] | Nodes) -> "Edges":
        return Edges(self.firsts[kept], self.seconds[kept], self.weights[kept])

    def extended(self, more: "Edges") -> "Edges":
        return Edges._make(np.concatenate(columns) for columns in zip(self, more, strict=True))

    def between(self, labels: Nodes) -> "Edges":
        """One edge for each two labels, with the greatest of the weights that join them."""
        bundles = bundle(self.firsts, self.seconds, labels)
        return Edges(bundles.firsts, bundles.seconds, bundles.combine(np.maximum, self.weights))


class Bundles(NamedTuple):
    """Edges gathered by the two labels that they join. The bundles are in order, the lower label first."""

    firsts: Nodes
    seconds: Nodes
    edges: Nodes  # the edges' numbers, bundle by bundle
    starts: Nodes  # where each bundle starts among them

    def combine(self, operation: np.ufunc, weights: Floats) -> Floats:
        combined: Floats = operation.reduceat(weights[self.edges], self.starts)
        return combined


def bundle(firsts: Nodes, seconds: Nodes, labels: Nodes) -> Bundles:
    """An edge whose two ends have one label is left out."""
    firsts, seconds = labels[firsts], labels[seconds]
    lows, highs = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
    edges = (lows != highs).nonzero()[0]
    pairs = (lows * len(labels) + highs)[edges]
    order = pairs.argsort(kind="stable")  # Sums must always be made in one order.
    pairs, edges = pairs[order], edges[order]
    is_start = np.ones(len(pairs), bool)
    is_start[1:] = pairs[1:] != pairs[:-1]
    heads = edges[is_start]
    return Bundles(lows[heads], highs[heads], edges, is_start.nonzero()[0])


def sum_by(numbers: Nodes, values: NDArray[Any], size: int) -> Floats:
    """For each number below `size`, the sum of the values that have it."""
    return np.bincount(numbers, values, size).astype(float, copy=False)


def find(ascending: NDArray[Any], wanted: NDArray[Any]) -> tuple[Nodes, Nodes]:
    """Which of the wanted values are among the ascending ones, and where each stands there."""
    if not len(ascending):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    places = ascending.searchsorted(wanted)
    found = (ascending.take(places, mode="clip") == wanted).nonzero()[0]
    return found, places[found]
