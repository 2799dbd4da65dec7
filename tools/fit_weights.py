"""Fit the terms of a unit's weight, and print them for data/methods.toml: python -m tools.fit_weights

The scorer is fitted on vectors that these terms weigh, so `python -m tools.fit_scorer` comes next.
"""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.accuracy import labelled
from namesakes.evaluate.corpus import read_set
from namesakes.extract.context import find_contexts
from namesakes.extract.document import Document
from namesakes.methods.method import DEFAULT, load_method
from namesakes.methods.recipe import make_recipe
from namesakes.weigh.nearness import weigh_contexts

METHOD = load_method(DEFAULT)
SETS = ("web", "snippets", "news")
# `idf` is set and not fitted, since a fit puts it so low that everyday German nouns merge two pages.
START = {"far_from_name": -0.5, "far_from_mention": -0.5} | dict.fromkeys(
    ("same_line", "line_length", "capital", "pair", "capital_pair", "number_pair"), 0.5
)


class Task(NamedTuple):
    """The labelled pages of one name."""

    kind: str
    contexts: list
    same: np.ndarray  # For each two pages, whether they are about one person.


def read_tasks():
    recipe = make_recipe(METHOD)
    for kind in SETS:
        for name in read_set(*labelled(kind)):
            urls = sorted({url for person in name.people for url in person if name.pages[url]})
            documents = (Document.unpack(name.pages[url].document) for url in urls)
            gold = np.array([[url in person for person in name.people] for url in urls], float)
            yield Task(kind, list(find_contexts(documents, recipe)), gold @ gold.T > 0)


def with_terms(terms):
    nearness = replace(METHOD.weighting.nearness, **dict(zip(START, map(float, terms), strict=True)))
    return replace(METHOD, weighting=replace(METHOD.weighting, nearness=nearness))


class Pairs:
    """A name's loss: logistic in the log cosine of each pair from two sites, with a bias of its own.

    A weight's logarithm is all but linear in the terms, so the product's slopes at START stand in for it.
    """

    def __init__(self, task):
        def flat(terms):
            vectors = weigh_contexts(task.contexts, with_terms(terms))
            units = np.concatenate([vector.hashes for vector in vectors])
            rows = np.repeat(np.arange(len(vectors), dtype=np.uint64), [len(v.hashes) for v in vectors])
            return rows, units, np.log(np.concatenate([vector.weights for vector in vectors]))

        start = np.array([*START.values()])
        rows, units, self._logs = flat(start)
        self._slopes = np.zeros((len(units), len(start)))
        for term, nudge in enumerate(0.001 * np.eye(len(start))):
            nudged_rows, nudged_units, logs = flat(start + nudge)
            _, here, there = np.intersect1d(units + rows, nudged_units + nudged_rows, return_indices=True)
            self._slopes[here, term] = (logs[there] - self._logs[here]) / 0.001
        _, which, counts = np.unique(units, return_inverse=True, return_counts=True)
        self._rows, self._met = rows.astype(int), counts[which] > 1
        self._cells = self._rows[self._met], np.unique(which[self._met], return_inverse=True)[1]
        self._same = task.same
        sites = np.array([context.traits.site for context in task.contexts], np.uint64)
        stake = self._same.sum(1) ** -0.5  # so that one famous person does not outweigh the rest
        self._stakes = np.outer(stake, stake) * (sites[:, None] != sites) / (10 * len(sites) ** 0.5)
        self._stakes *= 4 if task.kind == "news" else 1  # its only name

    def loss(self, moves, steepness):
        """With its gradient in the terms and the steepness."""
        rows, stakes, size = self._rows, self._stakes, len(self._same)
        weights = np.exp(self._logs + self._slopes @ moves)
        weights /= np.sqrt(np.bincount(rows, weights**2, size))[rows]
        matrix = np.zeros((size, self._cells[1].max(initial=0) + 1))
        matrix[self._cells] = weights[self._met]
        cosines = matrix @ matrix.T + 0.02
        logs, bias = np.log(cosines / 0.08), 0
        for _ in range(8):  # Newton's method
            chances = expit(steepness * logs + bias)
            errors = stakes * (chances - self._same)
            bias -= np.clip(
                (errors.sum() + 0.02 * bias) / ((stakes * chances * (1 - chances)).sum() + 0.02), -1, 1
            )
        odds, pulls = steepness * logs + bias, np.zeros(len(rows))
        pulls[self._met] = (2 * steepness * errors / cosines @ matrix)[self._cells]
        pulls = weights * (pulls - weights * np.bincount(rows, pulls * weights, size)[rows])
        loss = (stakes * (np.logaddexp(0, odds) - self._same * odds)).sum() + 0.01 * bias**2
        return np.array([loss, *(pulls @ self._slopes), (errors * logs).sum()])


def fit_terms(pairs):
    def objective(point):
        total = sum(name.loss(point[:-1], point[-1]) for name in pairs)
        return total[0] + 0.03 * point[:-1] @ point[:-1], total[1:] + np.append(0.06 * point[:-1], 0)

    moves = minimize(objective, [0] * len(START) + [2], jac=True, method="L-BFGS-B", tol=1e-6).x[:-1]
    return with_terms(np.round(np.add(moves, [*START.values()]), 2))


if __name__ == "__main__":
    fitted = fit_terms([Pairs(task) for task in read_tasks()]).weighting.nearness
    for term in START:
        print(f"{term} = {getattr(fitted, term)}")
