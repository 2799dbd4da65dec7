"""Fit the content model: which of a page's units it is about, and whether it is about the name."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import GroupKFold

from namesakes.errors import NamesakesError
from namesakes.evaluate.corpus import Labelled
from namesakes.extract.document import Document
from namesakes.extract.layout import NAME
from namesakes.extract.units import sentence_units
from namesakes.methods.recipe import Recipe, make_recipe
from namesakes.methods.trees import DEPTH, FEATURES, Fitted
from namesakes.text.tokens import Hashes
from namesakes.weigh.content import features_of

RATES = (0.03, 0.1, 0.3)
MOST_TREES = 100
_FOLDS = 3
_PAGE_ROWS = 8  # units sampled from a page, besides the name
_MOST_ROWS = 20_000


class Examples(NamedTuple):
    features: NDArray[np.float32]  # a row for each unit of a page
    labels: NDArray[np.float64]
    names: NDArray[np.intp]


class Training(NamedTuple):
    fitted: Fitted
    examples: int
    error: float  # the mean squared error in cross-validation
    variance: float  # of the labels, which is the error of knowing nothing


def examples_of(corpus: Iterable[Labelled], recipe: Recipe) -> Examples:
    """A sample of the units that the recipe finds, each with its label."""
    if recipe.method.weighting.query == "nearness" or recipe.method.units.words == "stems":
        raise NamesakesError(f"The method {recipe.method.name} takes no content model. Train for long-shi.")
    weighting = replace(recipe.method.weighting, content=True, content_model=None)
    recipe = make_recipe(replace(recipe.method, weighting=weighting), recipe.concepts, recipe.ner_model)
    random = np.random.default_rng(0)
    rows = [
        (features, label, number)
        for number, labelled in enumerate(corpus)
        for features, label in _label(labelled, recipe, random)
    ]
    if len({name for features, _, name in rows if not features[FEATURES.index("is_name")]}) < 2:
        raise NamesakesError(
            "Training is cross-validated by name, so it needs two names that each have a person on two pages."
        )
    return Examples(*map(np.array, zip(*rows, strict=True)))


def fit(examples: Examples, made_by: str = "") -> Training:
    """Choose the learning rate and the number of trees by cross-validation over names, then fit on all."""
    kept = np.sort(np.random.default_rng(0).permutation(len(examples.labels))[:_MOST_ROWS])
    features, labels, names = (column[kept] for column in examples)
    weights = _balanced(features[:, FEATURES.index("is_name")] > 0, labels > 0)
    errors = np.zeros((len(RATES), MOST_TREES))
    for known, held in GroupKFold(min(_FOLDS, len(set(names)))).split(features, labels, names):
        for row, rate in zip(errors, RATES, strict=True):
            booster = _booster(rate, MOST_TREES).fit(features[known], labels[known], weights[known])
            row += [weights[held] @ (r - labels[held]) ** 2 for r in booster.staged_predict(features[held])]
    best_rate, best_count = divmod(int(errors.argmin()), MOST_TREES)
    booster = _booster(RATES[best_rate], best_count + 1).fit(features, labels, weights)
    variance = weights @ (labels - weights @ labels) ** 2
    return Training(export(booster, made_by), len(labels), float(errors.min()), float(variance))


def export(booster: Any, made_by: str) -> Fitted:
    """Lay each tree out complete: a leaf above the last level becomes a split with itself on both sides."""
    base = float(booster.init_.constant_.item())
    fitted = Fitted(made_by, FEATURES, booster.learning_rate, round(base, 6), [], [], [])
    for (estimator,) in booster.estimators_:
        tree, level = estimator.tree_, np.zeros(1, np.intp)
        inner: list[int] = []
        for _ in range(DEPTH):
            inner += level.tolist()
            children = np.array([tree.children_left[level], tree.children_right[level]])
            level = np.where(children < 0, level, children).T.ravel()
        fitted.splits.append(np.maximum(tree.feature[inner], 0).tolist())
        # The greatest float32 that is not above the threshold parts float32 features the same way.
        thresholds = tree.threshold[inner].astype(np.float32)
        thresholds = np.where(
            thresholds > tree.threshold[inner], np.nextafter(thresholds, -np.inf), thresholds
        )
        fitted.thresholds.append([float(str(threshold)) for threshold in thresholds])
        fitted.leaves.append((booster.learning_rate * tree.value[level, 0, 0]).round(6).tolist())
    return fitted


def _balanced(is_name: NDArray[np.bool_], label: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weights under which both labels count the same, so that 0.5 parts the likelier from the rest."""
    kinds, classes = is_name.astype(np.intp), 2 * is_name + label
    weights: NDArray[np.float64] = np.bincount(kinds)[kinds] / np.bincount(classes)[classes]
    weights /= weights.sum()
    return weights


def _booster(rate: float, trees: int) -> Any:
    return GradientBoostingRegressor(
        learning_rate=rate, n_estimators=trees, max_depth=DEPTH, max_features=0.5, random_state=0
    )


def _label(
    labelled: Labelled, recipe: Recipe, random: np.random.Generator
) -> Iterator[tuple[NDArray[np.float32], float]]:
    """A page is about the name if it was given to exactly one person. It is about another unit if that
    is on a quarter of the person's other pages, and on over twice the share of the other people's.
    """
    found = {
        page: features_of(sentence_units(Document.unpack(filing.document), recipe))
        for page, filing in sorted(labelled.pages.items())
        if filing
    }
    owners = Counter(page for person in labelled.people for page in set(person) if page in found)
    for page, (hashes, features) in found.items():
        if NAME in hashes[:1]:
            yield features[:, 0].copy(), float(owners[page] == 1)
    everywhere = _pooled(found[page][0] for page in owners)
    for person in labelled.people:
        pages = sorted(set(person) & found.keys())
        own = _pooled(found[page][0] for page in pages)
        for page in pages if len(pages) > 1 else ():
            hashes, features = found[page]
            weighable = np.flatnonzero(features[FEATURES.index("idf")] > 0)
            chosen = random.permutation(weighable)[: _PAGE_ROWS if owners[page] == 1 else 0]
            ours = _count(own, hashes[chosen])
            theirs = _count(everywhere, hashes[chosen]) - ours
            share, elsewhere = (ours - 1) / (len(pages) - 1), theirs / max(1, len(owners) - len(pages))
            telling = (share >= 0.25) & (share > 2 * elsewhere)
            yield from zip(features[:, chosen].T, map(float, telling), strict=True)


def _pooled(pages: Iterable[Hashes]) -> Hashes:
    return np.sort(np.concatenate([np.empty(0, np.uint64), *pages]))


def _count(pool: Hashes, units: Hashes) -> NDArray[np.intp]:
    return pool.searchsorted(units, "right") - pool.searchsorted(units)
