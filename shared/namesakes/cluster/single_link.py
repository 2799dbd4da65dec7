"""Incremental single link: pages are one person when a chain of similar pairs joins them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.partition import Constraints, Partition

Links = tuple[Nodes, NDArray[np.float32]]  # two rows of nodes, the lower first, and their similarities


class SingleLink:
    """Keeps the strongest forest that spans the pairs above the threshold, in memory linear in the pages."""

    def __init__(self, threshold: float) -> None:
        self._threshold = threshold
        self._pairs: Nodes = np.empty((2, 0), np.intp)  # the strongest first
        self._strengths = np.empty(0, np.float32)

    @property
    def nbytes(self) -> int:
        return self._pairs.nbytes + self._strengths.nbytes

    def regroup(self, index: Index, change: Change, constraints: Constraints) -> Grouping:
        pairs = change.moved[self._pairs]
        intact = (pairs >= 0).all(axis=0)
        self._pairs, self._strengths = pairs[:, intact], self._strengths[intact]
        loose = self._cut_loose(len(index), pairs[:, ~intact].max(axis=0))
        for pairs, strengths in self._links(index, np.union1d(change.fresh, loose)):
            self._span(len(index), pairs, strengths)

        partition = Partition(len(index), constraints)
        pairs, strengths = self._pairs, self._strengths
        if constraints.apart:
            # Where a cannot-link skips a merge, a pair that the forest dropped may have its turn.
            trees = self._trees(len(index))
            corrected = trees[[node for sides in constraints.apart for side in sides for node in side]]
            links = [(pairs, strengths), *self._links(index, np.flatnonzero(np.isin(trees, corrected)))]
            pairs, strengths = _strongest_first(len(index), links)
        partition.merge_all(*pairs)
        return Grouping(partition.labels())

    def _links(self, index: Index, nodes: Nodes) -> Iterator[Links]:
        several = index.traits.several
        for rows, block in index.similarities(nodes[~several[nodes]]):
            places, others = np.nonzero((block > self._threshold) & ~several)
            yield np.sort([rows[places], others], axis=0), block[places, others]

    def _trees(self, size: int) -> Nodes:
        partition = Partition(size)
        partition.merge_all(*self._pairs)
        return partition.labels()

    def _cut_loose(self, size: int, stumps: Nodes) -> Nodes:
        """The pages to compare again after a removal: the pieces that it left, but for the largest."""
        stumps = stumps[stumps >= 0]
        if len(stumps) < 2:
            return stumps[:0]
        labels = self._trees(size)
        pieces = np.unique(labels[stumps])
        return np.flatnonzero(np.isin(labels, np.delete(pieces, np.bincount(labels)[pieces].argmax())))

    def _span(self, size: int, pairs: Nodes, strengths: NDArray[np.float32]) -> None:
        pairs, strengths = _strongest_first(size, [(self._pairs, self._strengths), (pairs, strengths)])
        # Ranks have no ties, so the forest is the same whatever order the pages came in.
        ranks = coo_array((np.arange(1.0, len(strengths) + 1), pairs.astype(np.int32)), (size, size))
        kept = np.sort(minimum_spanning_tree(ranks).data).astype(np.intp) - 1
        self._pairs, self._strengths = pairs[:, kept], strengths[kept]


def _strongest_first(size: int, links: list[Links]) -> Links:
    pairs, strengths = (np.hstack(parts) for parts in zip(*links, strict=True))
    _, distinct = np.unique(pairs[0] * size + pairs[1], return_index=True)
    order = distinct[np.argsort(-strengths[distinct], kind="stable")]
    return pairs[:, order], strengths[order]
