"""Cluster labelled names with several recipes, doing once whatever work they share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from time import process_time
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.errors import NamesakesError
from namesakes.evaluate.corpus import Labelled
from namesakes.evaluate.scores import BASELINES, Clusters, Scores, average, score
from namesakes.extract.document import Document
from namesakes.methods.method import Similarity
from namesakes.methods.recipe import Recipe, make_recipe
from namesakes.weigh.vectors import vectors_of

_MOST_STEPS = 200
_REMEMBERED = 10**7  # similarities of one name, in a sweep


class Shape(NamedTuple):
    """The columns of DAEDALUS's Table 2. Pages with no terms count only in `pages` and `empty`."""

    pages: float
    clusters: float
    singletons: float
    empty: float
    population: float  # the mean size of the clusters of two or more
    largest: float


class Answer(NamedTuple):
    clusters: Clusters
    scores: Scores
    shape: Shape


@dataclass
class Trial:
    """One method's answers, by name."""

    method: str
    answers: dict[str, Answer] = field(default_factory=dict)
    seconds: float = 0  # of CPU, from parsed text to clusters; shared work counts for each that needs it

    @property
    def scores(self) -> list[Scores]:
        return [answer.scores for answer in self.answers.values()]

    @property
    def mean(self) -> Scores:
        return average(self.scores)

    @property
    def shape(self) -> Shape:
        return Shape(*map(fmean, zip(*(answer.shape for answer in self.answers.values()), strict=True)))

    def add(self, labelled: Labelled, clusters: Clusters, empty: frozenset[str] = frozenset()) -> None:
        sizes = [size for cluster in clusters if (size := len(set(cluster) - empty))]
        population = fmean([size for size in sizes if size > 1] or [0])
        counts = len(labelled.pages), len(sizes), sizes.count(1), len(empty)
        shape = Shape(*counts, population, max(sizes, default=0))
        self.answers[labelled.name] = Answer(clusters, score(labelled.people, clusters), shape)


def baseline(corpus: Iterable[Labelled], name: str) -> Trial:
    trial = Trial(name)
    for labelled in corpus:
        trial.add(labelled, BASELINES[name](list(labelled.pages)))
    return trial


def run_trials(corpus: Iterable[Labelled], recipes: Sequence[Recipe], *, timed: bool = True) -> list[Trial]:
    """Unless `timed`, recipes that differ only in their clustering also share their similarities."""
    trials = [Trial(recipe.method.name) for recipe in recipes]
    groups = defaultdict(list)
    for recipe, trial in zip(recipes, trials, strict=True):
        method = recipe.method
        groups[method.units, method.weighting, recipe.concepts, recipe.ner_model].append((recipe, trial))
    for labelled in corpus:
        documents = {f.url_key: Document.unpack(f.document) for f in labelled.pages.values() if f}
        for group in groups.values():
            began = process_time()
            vectors = dict(zip(documents, vectors_of(documents.values(), group[0][0]), strict=True))
            weighing = process_time() - began
            empty = frozenset(
                p for p, f in labelled.pages.items() if f and not len(vectors[f.url_key].hashes)
            )
            indexes: dict[Similarity, tuple[Index, Change]] = {}
            for recipe, trial in group:
                began = process_time()
                if timed or (similarity := recipe.method.similarity) not in indexes:
                    index = (Index if timed else _Remembering)(similarity := recipe.method.similarity)
                    indexes[similarity] = index, index.update(vectors)
                labels = _labels(recipe, *indexes[similarity]) if vectors else {}
                trial.seconds += weighing + process_time() - began
                trial.add(labelled, _clusters(labelled, labels), empty)
    return trials


def read_thresholds(text: str, recipes: Sequence[Recipe]) -> list[float]:
    """FROM:TO:STEP, with both ends included."""
    if not recipes or any(recipe.method.clustering.algorithm == "k-medoids" for recipe in recipes):
        raise NamesakesError(
            "--sweep needs methods that have a threshold; k-medoids and baselines have none."
        )
    try:
        low, high, step = map(float, text.split(":"))
    except ValueError:
        low = high = step = 0
    if not (0 < low <= high <= 1 and 0 < step <= 1 and (high - low) / step < _MOST_STEPS):
        raise NamesakesError(
            f"--sweep takes FROM:TO:STEP, such as 0.05:0.3:0.01, within (0, 1] and {_MOST_STEPS} steps."
        )
    return [round(low + n * step, 10) for n in range(int((high - low) / step + 1e-9) + 1)]


def at_threshold(recipe: Recipe, threshold: float) -> Recipe:
    method = replace(recipe.method, clustering=replace(recipe.method.clustering, threshold=threshold))
    return make_recipe(method, recipe.concepts, recipe.ner_model)


def sweep(
    corpus: Iterable[Labelled], recipes: Sequence[Recipe], thresholds: Sequence[float]
) -> list[dict[float, Trial]]:
    """For each recipe, a trial at each threshold."""
    varied = [at_threshold(recipe, threshold) for recipe in recipes for threshold in thresholds]
    trials = iter(run_trials(corpus, varied, timed=False))
    return [{threshold: next(trials) for threshold in thresholds} for _ in recipes]


def _labels(recipe: Recipe, index: Index, change: Change) -> dict[bytes, int]:
    grouping = make_grouper(recipe).regroup(index, change, UNCONSTRAINED)
    return dict(zip(index.keys, grouping.labels.tolist(), strict=True))


def _clusters(labelled: Labelled, labels: dict[bytes, int]) -> Clusters:
    clusters: dict[int | str, list[str]] = defaultdict(list)
    for page, filing in labelled.pages.items():
        clusters[labels[filing.url_key] if filing else page].append(page)
    return list(clusters.values())


class _Remembering(Index):
    """For an index that is filled once: it gives the last similarities again without computing them."""

    _last: tuple[bytes, list[tuple[Nodes, NDArray[np.float32]]]] | None = None

    def similarities(self, nodes: Nodes) -> Iterator[tuple[Nodes, NDArray[np.float32]]]:
        if len(nodes) * len(self) > _REMEMBERED:
            return super().similarities(nodes)
        if self._last is None or self._last[0] != nodes.tobytes():
            self._last = nodes.tobytes(), list(super().similarities(nodes))
        return ((rows, block.copy()) for rows, block in self._last[1])
