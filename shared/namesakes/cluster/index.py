"""One name's vectors, indexed by unit, so that a new page is compared with the others in one pass."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.traits import Block, TraitTable
from namesakes.messages import Vector
from namesakes.methods.method import Similarity

Nodes = NDArray[np.intp]

_BLOCK = 1 << 18  # similarities held at once


class Change(NamedTuple):
    moved: Nodes  # each old node's new number, or -1 if it was removed or replaced
    fresh: Nodes  # the nodes that were added or replaced


class Postings(NamedTuple):
    """An entry for each unit of each page, in the order of the units."""

    units: NDArray[np.uint64]
    nodes: NDArray[np.int32]
    weights: NDArray[np.float32]
    echoes: NDArray[np.uint32]


class Index:
    """Pages are numbered in the order of their keys, so a tie broken by number is broken by content.

    A pair's shared units are always summed in the order of their hashes, so its similarity is the
    same to the last bit whichever page came first.
    """

    def __init__(self, similarity: Similarity) -> None:
        self.keys: list[bytes] = []
        self.vectors: list[Vector] = []
        self.traits = TraitTable([])
        self._similarity = similarity
        self._cosine = similarity.measure == "cosine"
        self._combine: np.ufunc = np.multiply if self._cosine else np.add
        self.norms = np.empty(0)
        self._postings = _postings([], np.empty(0, np.intp))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def nbytes(self) -> int:
        return 46 * len(self._postings.units)  # 20 a posting, and about 26 in its vector

    def update(self, changes: Mapping[bytes, Vector | None]) -> Change:
        """Add or replace pages, and remove those whose vector is None."""
        merged = dict(zip(self.keys, self.vectors, strict=True)) | dict(changes)
        pages = {key: vector for key in sorted(merged) if (vector := merged[key]) is not None}
        numbers = {key: number for number, key in enumerate(pages)}
        moved = np.array([-1 if key in changes else numbers[key] for key in self.keys], np.intp)
        fresh = np.array(sorted(numbers[key] for key in changes if key in pages), np.intp)
        self.keys, self.vectors = list(pages), list(pages.values())
        self.traits = TraitTable(self.vectors)

        new = _postings([self.vectors[node] for node in fresh.tolist()], fresh)
        totals = np.bincount(new.nodes, new.weights.astype(float) ** (2 if self._cosine else 1), len(self))
        norms = np.maximum(np.sqrt(totals) if self._cosine else totals, 1e-9)
        norms[moved[moved >= 0]] = self.norms[moved >= 0]
        self.norms = norms

        old = self._postings._replace(nodes=moved.astype(np.int32)[self._postings.nodes])
        if (moved < 0).any():
            old = _take(old, old.nodes >= 0)
        self._postings = _merge(old, new) if len(old.units) else new
        return Change(moved, fresh)

    def similarities(self, nodes: Nodes) -> Iterator[tuple[Nodes, Block]]:
        """Blocks of the nodes, each with a row of similarities to every page. A page's own is 0."""
        step = max(1, _BLOCK // max(len(self), 1))
        # Cosine makes much of one word that two short pages share, so their norms have a floor.
        substance = (self.norms / np.maximum(self.norms, self._similarity.least_norm)).astype(np.float32)
        for start in range(0, len(nodes), step):
            rows = nodes[start : start + step]
            shared = np.zeros((2, len(rows), len(self)), np.float32)
            for place, node in enumerate(rows.tolist()):
                self._compare(node, shared[:, place])
            block, verbatim = shared
            block[np.arange(len(rows)), rows] = 0
            self.traits.adjust(rows, block, verbatim, substance, self._similarity)
            yield rows, block

    def evidence(self, first: int, second: int) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        """The units that two pages share, but for their site's template, and the share that each gives."""
        ours, theirs = self.vectors[first], self.vectors[second]
        units, here, there = np.intersect1d(ours.hashes, theirs.hashes, True, return_indices=True)
        parts = self._combine(ours.weights[here], theirs.weights[there]).astype(float)
        one_site = self._similarity.templates and ours.traits.site == theirs.traits.site
        if one_site and ours.echoes is not None and theirs.echoes is not None:
            kept = ours.echoes[here] != theirs.echoes[there]
            units, parts = units[kept], parts[kept]
        return units, parts / (parts.sum() or 1)

    def _compare(self, node: int, out: NDArray[np.float32]) -> None:
        """Write a page's similarity to each page, and below it the part that is their site's template."""
        vector, (units, nodes, weights, echoes) = self.vectors[node], self._postings
        firsts = units.searchsorted(vector.hashes)
        counts = units.searchsorted(vector.hashes, "right") - firsts
        hits = ranges(firsts, counts)
        others, parts = nodes.take(hits), self._combine(vector.weights.repeat(counts), weights.take(hits))
        norms = self._combine(self.norms[node], self.norms)
        out[0] = np.bincount(others, parts, len(self)) / norms
        if self._similarity.templates and vector.echoes is not None and self.traits.crowded[node]:
            echoed = (vector.echoes.repeat(counts) == echoes.take(hits)).nonzero()[0]
            echoed = echoed[self.traits.sites[others[echoed]] == self.traits.sites[node]]
            np.add.at(out[1], others[echoed], (parts[echoed] / norms[others[echoed]]).astype(np.float32))


def ranges(starts: Nodes, counts: Nodes) -> Nodes:
    """Several ranges of numbers, end to end."""
    numbers: Nodes = (starts - counts.cumsum() + counts).repeat(counts)
    numbers += np.arange(len(numbers))
    return numbers


def _postings(vectors: Sequence[Vector], nodes: Nodes) -> Postings:
    echoes = (np.zeros(len(v.hashes), np.uint32) if v.echoes is None else v.echoes for v in vectors)
    postings = Postings(
        np.concatenate([np.empty(0, np.uint64), *(vector.hashes for vector in vectors)]),
        np.repeat(nodes.astype(np.int32), [len(vector.hashes) for vector in vectors]),
        np.concatenate([np.empty(0, np.float32), *(vector.weights for vector in vectors)]),
        np.concatenate([np.empty(0, np.uint32), *echoes]),
    )
    return _take(postings, postings.units.argsort())


def _merge(old: Postings, new: Postings) -> Postings:
    places = old.units.searchsorted(new.units) + np.arange(len(new.units))
    staying = np.ones(len(old.units) + len(places), bool)
    staying[places] = False
    merged = Postings._make(np.empty(len(staying), column.dtype) for column in old)
    columns: Iterator[tuple[Any, Any, Any]] = zip(merged, old, new, strict=True)
    for column, kept, added in columns:
        column[staying], column[places] = kept, added
    return merged


def _take(postings: Postings, chosen: NDArray[np.bool_] | Nodes) -> Postings:
    return Postings._make(column[chosen] for column in postings)
