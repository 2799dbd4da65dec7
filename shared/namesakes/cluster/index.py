"""One name's vectors, indexed by unit, so that a new page is compared with the others in one pass."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.messages import Vector
from namesakes.methods.method import Similarity

Nodes = NDArray[np.intp]

_BLOCK = 1 << 20  # similarities held at once


class Change(NamedTuple):
    moved: Nodes  # each old node's new number, or -1 if it was removed or replaced
    fresh: Nodes  # the nodes that were added or replaced


class Index:
    """Pages are numbered in the order of their keys, so a tie broken by number is broken by content.

    A pair's shared units are always summed in the order of their hashes, so its similarity is the
    same to the last bit whichever page came first.
    """

    def __init__(self, similarity: Similarity) -> None:
        self.keys: list[bytes] = []
        self.vectors: list[Vector] = []
        self._cosine = similarity.measure == "cosine"
        self._norms = np.empty(0)
        self._units = np.empty(0, np.uint64)  # ascending; this and the next two are the postings
        self._nodes = np.empty(0, np.int32)
        self._weights = np.empty(0, np.float32)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nbytes(self) -> int:
        return 28 * len(self._units)  # 16 a posting, and 12 in its vector

    def update(self, changes: Mapping[bytes, Vector | None]) -> Change:
        """Add or replace pages, and remove those whose vector is None."""
        merged = dict(zip(self.keys, self.vectors, strict=True)) | dict(changes)
        pages = {key: vector for key in sorted(merged) if (vector := merged[key]) is not None}
        numbers = {key: number for number, key in enumerate(pages)}
        moved = np.array([-1 if key in changes else numbers[key] for key in self.keys], np.intp)
        fresh = np.array(sorted(numbers[key] for key in changes if key in pages), np.intp)
        self.keys, self.vectors = list(pages), list(pages.values())

        units, owners, weights = self._gather(fresh)
        norms = np.empty(len(pages))
        norms[moved[moved >= 0]] = self._norms[moved >= 0]
        totals = np.bincount(owners, weights.astype(float) ** (2 if self._cosine else 1), len(fresh))
        norms[fresh] = np.maximum(np.sqrt(totals) if self._cosine else totals, 1e-9)
        self._norms = norms

        self._nodes = moved.astype(np.int32)[self._nodes]
        if (moved < 0).any():
            kept = self._nodes >= 0
            self._units, self._nodes, self._weights = (
                self._units[kept],
                self._nodes[kept],
                self._weights[kept],
            )
        order = units.argsort()
        places = self._units.searchsorted(units[order])
        self._units = np.insert(self._units, places, units[order])
        self._nodes = np.insert(self._nodes, places, fresh[owners[order]])
        self._weights = np.insert(self._weights, places, weights[order])
        return Change(moved, fresh)

    def similarities(self, nodes: Nodes) -> Iterator[tuple[Nodes, NDArray[np.float32]]]:
        """Blocks of the nodes, each with a row of similarities to every page. A page's own is 0."""
        size = len(self)
        step = max(1, _BLOCK // max(size, 1))
        for start in range(0, len(nodes), step):
            rows = nodes[start : start + step]
            shared = np.array([self._shared(self.vectors[row]) for row in rows.tolist()])
            combine = np.multiply if self._cosine else np.add
            block = (shared / combine.outer(self._norms[rows], self._norms)).astype(np.float32)
            block[np.arange(len(rows)), rows] = 0
            yield rows, block

    def _shared(self, vector: Vector) -> NDArray[np.number]:
        """The numerator of a vector's similarity to each page."""
        firsts = self._units.searchsorted(vector.hashes)
        counts = self._units.searchsorted(vector.hashes, "right") - firsts
        postings = np.repeat(firsts - np.cumsum(counts) + counts, counts)
        postings += np.arange(len(postings))
        ours, theirs = np.repeat(vector.weights, counts), self._weights[postings]
        return np.bincount(self._nodes[postings], ours * theirs if self._cosine else ours + theirs, len(self))

    def _gather(self, nodes: Nodes) -> tuple[NDArray[np.uint64], Nodes, NDArray[np.float32]]:
        vectors = [self.vectors[node] for node in nodes.tolist()]
        return (
            np.concatenate([self._units[:0], *(vector.hashes for vector in vectors)]),
            np.repeat(np.arange(len(nodes)), [len(vector.hashes) for vector in vectors]),
            np.concatenate([self._weights[:0], *(vector.weights for vector in vectors)]),
        )
