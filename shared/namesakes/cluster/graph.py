"""The pairs of a name's pages that are worth comparing, with their measures."""

from typing import NamedTuple

import numpy as np

from namesakes.cluster.edges import Edges, find
from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.measures import Measure, compare
from namesakes.cluster.neighbours import Neighbours
from namesakes.cluster.traits import COPY
from namesakes.methods.method import Method
from namesakes.methods.scorer import Discounts


class Pairs(NamedTuple):
    measured: Edges  # in order, with a row of measures for each
    copies: Edges  # those whose two pages are copies of one story


class Graph:
    """Keeps each page's neighbours and their measures, so that only new pairs are compared."""

    def __init__(self, method: Method, discounts: Discounts) -> None:
        self._method, self._discounts = method, discounts
        rules = method.clustering.linkage
        self._neighbours = Neighbours(rules.neighbours, rules.floor)
        nobody = np.empty(0, np.intp)
        self._known = Edges(nobody, nobody, np.empty((0, len(Measure)), np.float32))

    @property
    def nbytes(self) -> int:
        return self._neighbours.nbytes + sum(column.nbytes for column in self._known)

    def update(self, index: Index, change: Change) -> Pairs:
        self._neighbours.update(index, change)
        firsts, seconds, similarities = self._neighbours.edges()

        known = Edges(
            change.moved[self._known.firsts], change.moved[self._known.seconds], self._known.weights
        )
        known = known.where((known.firsts >= 0) & (known.seconds >= 0))
        found, places = find(known.firsts * len(index) + known.seconds, firsts * len(index) + seconds)
        is_new = np.ones(len(firsts), bool)
        is_new[found] = False
        measures = np.empty((len(firsts), len(Measure)), np.float32)
        measures[found] = known.weights[places]
        measures[is_new] = self.measure(index, firsts[is_new], seconds[is_new]).weights
        self._known = Edges(firsts, seconds, measures)

        are_copies = (similarities == COPY) & (measures[:, Measure.FILLED] == 0)
        return Pairs(self._known, self._known.where(are_copies))

    def measure(self, index: Index, firsts: Nodes, seconds: Nodes) -> Edges:
        return Edges(firsts, seconds, compare(index.vectors, firsts, seconds, self._method, self._discounts))
