"""A sparse graph, as parallel arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.index import Nodes

Floats = NDArray[np.float64]


class Edges(NamedTuple):
    firsts: Nodes
    seconds: Nodes
    weights: Floats

    def where(self, kept: NDArray[np.bool_] | Nodes) -> "Edges":
        return Edges(self.firsts[kept], self.seconds[kept], self.weights[kept])

    def between(self, labels: Nodes, combine: np.ufunc = np.add) -> "Edges":
        """One edge for each two labels, in order and with the lower label first."""
        firsts, seconds = labels[self.firsts], labels[self.seconds]
        low, high = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
        kept = (low != high).nonzero()[0]
        pairs = (low * len(labels) + high)[kept]
        order = pairs.argsort(kind="stable")  # so that sums are always made in one order
        pairs, kept = pairs[order], kept[order]
        new = np.ones(len(pairs), bool)
        new[1:] = pairs[1:] != pairs[:-1]
        heads = kept[new]
        return Edges(low[heads], high[heads], combine.reduceat(self.weights[kept], new.nonzero()[0]))
