"""Each page's most similar pages, kept up to date by comparing only the pages that changed."""

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.edges import Edges
from namesakes.cluster.index import Change, Index, Nodes

_STRETCH = 32  # pages

# A neighbour is one number, so that the greater is the better: the bits of its similarity, and below
# them its node, inverted so that a tie goes to the lower. 0 is none.
Packed = NDArray[np.uint64]
_NODE = np.uint64(0xFFFFFFFF)


class Neighbours:
    """Keeps `count` neighbours for each page, but none whose similarity is at or below `floor`."""

    def __init__(self, count: int, floor: float) -> None:
        self._count, self._floor = count, floor
        self._table = np.zeros((0, count), np.uint64)

    @property
    def nbytes(self) -> int:
        return self._table.nbytes

    def update(self, index: Index, change: Change) -> None:
        staying = change.moved >= 0
        filled = self._table[staying] != 0
        nodes, strengths = _unpack(self._table[staying])
        nodes = change.moved[nodes * filled]
        self._table = table = np.zeros((len(index), self._count), np.uint64)
        table[change.moved[staying]] = _pack(nodes, strengths * (nodes >= 0))

        fresh, settled = np.zeros(len(index), bool), np.ones(len(index), bool)
        fresh[change.fresh] = True
        # A page that loses a neighbour from a full list must look for the next best.
        settled[change.moved[staying][filled.all(axis=1) & (nodes < 0).any(axis=1)]] = False
        settled &= ~fresh
        others = np.flatnonzero(settled)
        for rows, block in index.similarities(np.flatnonzero(~settled)):
            block *= block > self._floor
            table[rows] = _strongest(block, self._count)
            if len(others):
                offers = _pack(rows[fresh[rows]], block[fresh[rows]][:, others].T)
                taken = offers.max(axis=1, initial=0) > table[others].min(axis=1)
                table[others[taken]] = _best(np.hstack([table[others[taken]], offers[taken]]), self._count)

    def edges(self) -> Edges:
        """The pairs in which either page has the other as a neighbour."""
        rows, columns = np.nonzero(self._table)
        nodes, strengths = _unpack(self._table[rows, columns])
        return Edges(rows, nodes, strengths).between(np.arange(len(self._table)))


def _pack(nodes: Nodes, strengths: NDArray[np.float32]) -> Packed:
    packed: Packed = strengths.view(np.uint32).astype(np.uint64) << np.uint64(32)
    packed |= ~nodes.astype(np.uint64) & _NODE
    packed *= strengths > 0
    return packed


def _unpack(packed: Packed) -> tuple[Nodes, NDArray[np.float32]]:
    return (~packed & _NODE).astype(np.intp), (packed >> np.uint64(32)).astype(np.uint32).view(np.float32)


def _strongest(block: NDArray[np.float32], count: int) -> Packed:
    """Each row's best neighbours. In a long row, they lie in the stretches that have the highest peaks."""
    size = block.shape[1]
    if size <= 2 * _STRETCH * count:
        return _best(_pack(np.arange(size), block), count)
    starts = np.arange(0, size, _STRETCH)
    starts, peaks = _unpack(_best(_pack(starts, np.maximum.reduceat(block, starts, axis=1)), count))
    nodes = (np.where(peaks > 0, starts, size)[..., None] + np.arange(_STRETCH)).reshape(len(block), -1)
    strengths = np.take_along_axis(block, np.minimum(nodes, size - 1), 1) * (nodes < size)
    return _best(_pack(nodes, strengths), count)


def _best(packed: Packed, count: int) -> Packed:
    if (lacking := count - packed.shape[1]) > 0:
        return np.hstack([packed, np.zeros((len(packed), lacking), np.uint64)])
    return np.partition(packed, -count, axis=1)[:, -count:]
