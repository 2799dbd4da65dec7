"""Link an exercise, and mark what the linkage met against the labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from namesakes.cluster.confidence import Doubts
from namesakes.cluster.edges import Floats
from namesakes.cluster.graph import Graph
from namesakes.cluster.index import Index
from namesakes.cluster.linkage import Judge, Linker, Round
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.methods.evidence import ALL_FEATURES, ALONE, TOGETHER
from namesakes.methods.method import Method
from namesakes.methods.scorer import Discounts
from namesakes.training.exercises import Exercise

_SIZE_POWER = 0.7  # A verdict matters as the smaller group's size does, to this power.


class Examples(NamedTuple):
    rows: Floats
    truths: NDArray[np.bool_]
    weights: Floats

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Outcomes(NamedTuple):
    """The examples for each curve of the calibration."""

    together: Examples
    alone: Examples
    suggestion: Examples


class Practice:
    """An exercise whose pages have been compared, so that it can be linked under any judge."""

    def __init__(self, exercise: Exercise, method: Method, discounts: Discounts) -> None:
        self._method, self._discounts = method, discounts
        pages = {page.key: page for page in exercise.pages}
        self._index = Index(method.similarity)
        change = self._index.update({key: page.vector for key, page in pages.items()})
        self._index.traits.commonness = exercise.commonness
        self._pairs = Graph(method, discounts).update(self._index, change)

        labels = [(node, person) for node, key in enumerate(self._index.keys) for person in pages[key].people]
        nodes = [node for node, _ in labels]
        people = np.unique([person for _, person in labels], return_inverse=True)[1]
        self._gold = np.zeros((len(pages), people.max(initial=0) + 1), np.float32)  # pages by people
        self._gold[nodes, people] = 1
        self._labelled = self._gold.any(axis=1)
        self._weight = exercise.weight / max(self._labelled.sum(), 4)

    def verdicts(self, judge: Judge) -> Examples:
        """The features of every pair of groups that was judged, and whether the two are one person."""
        parts = [Examples(np.empty((0, len(ALL_FEATURES)), np.float32), np.empty(0, bool), np.empty(0))]
        pairs = [np.empty((0, 4))]

        def collect(now: Round, _: list[int]) -> None:
            if now.features:
                truths, sizes = self._mark(now)
                known = sizes > 0
                rows = np.array([now.features[name][known] for name in ALL_FEATURES], np.float32).T
                parts.append(Examples(rows, truths[known], self._weight * sizes[known] ** _SIZE_POWER))
                ends = np.column_stack(now.verdicts[:2])[known]
                pairs.append(np.hstack([ends, now.sizes[ends]]))

        self._linker(judge).run(collect)
        # The same two groups are judged round after round, which must not make them count that much more.
        _, which, counts = np.unique(np.vstack(pairs), axis=0, return_inverse=True, return_counts=True)
        examples = Examples.joined(parts)
        return examples._replace(weights=examples.weights / np.sqrt(counts[which]))

    def outcomes(self, judge: Judge) -> Outcomes:
        linker, doubts = self._linker(judge), Doubts(len(self._index))
        last = linker.run(doubts)
        terms, labels = doubts.terms(linker, last, self._method.clustering.linkage), linker.labels
        is_alone = np.bincount(labels)[labels] == 1
        is_main = self._gold[np.arange(len(labels)), self._members(last).argmax(axis=1)[labels]] > 0
        is_only = self._gold @ (self._gold.sum(axis=0) - 1) == 0

        def of_pages(names: tuple[str, ...], truths: NDArray[np.bool_], kept: NDArray[np.bool_]) -> Examples:
            kept = kept & self._labelled
            rows = np.column_stack([terms[name][kept] for name in names])
            return Examples(rows, truths[kept], np.full(len(rows), self._weight))

        truths, sizes = self._mark(last)
        near = (sizes > 0) & (last.verdicts.weights > -3)
        suggestions = Examples(
            last.verdicts.weights[near, None], truths[near], np.full(near.sum(), self._weight)
        )
        return Outcomes(
            of_pages(TOGETHER, is_main, ~is_alone), of_pages(ALONE, is_only, is_alone), suggestions
        )

    def _linker(self, judge: Judge) -> Linker:
        return Linker(self._index, self._pairs, UNCONSTRAINED, self._method, judge, self._discounts)

    def _members(self, now: Round) -> Floats:
        """How many pages of each person each group has."""
        size = len(now.labels)
        membership = csr_array((np.ones(size, np.float32), (now.labels, np.arange(size))), (size, size))
        return np.asarray(membership @ self._gold)

    def _mark(self, now: Round) -> tuple[NDArray[np.bool_], Floats]:
        """Whether most of each verdict's pairs of pages are one person, and its smaller labelled size."""
        firsts, seconds, _ = now.verdicts
        members, sizes = self._members(now), np.bincount(now.labels, self._labelled, len(now.labels))
        same = np.einsum("ij,ij->i", members[firsts], members[seconds])
        return 2 * same > sizes[firsts] * sizes[seconds], np.minimum(sizes[firsts], sizes[seconds])
