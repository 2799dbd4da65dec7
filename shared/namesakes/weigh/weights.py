"""Weigh a page's units: TF-IDF, times Long and Shi's relevance to the name."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from namesakes.extract.layout import NAME
from namesakes.messages import Context, Units, Vector
from namesakes.methods.method import Weighting
from namesakes.methods.recipe import Recipe, resources
from namesakes.text.background import STEP
from namesakes.weigh.content import content_relevance
from namesakes.weigh.nearness import weigh_contexts


def weigh_all(pages: Sequence[Context | Units], recipe: Recipe) -> list[Vector]:
    """A recipe finds either contexts or units, never both."""
    if recipe.method.weighting.query == "nearness":
        return weigh_contexts(cast(Sequence[Context], pages), recipe.method)
    return [_weigh(units, recipe) for units in cast(Sequence[Units], pages)]


def _weigh(units: Units, recipe: Recipe) -> Vector:
    weighting = recipe.method.weighting
    hashes, which = np.unique(units.hashes, return_inverse=True)
    relevance = np.zeros(len(hashes))
    if trees := resources(recipe).trees:
        relevance = content_relevance(units, trees, weighting.theta)
    if weighting.query != "none" or not trees:
        np.maximum.at(relevance, which, query_relevance(units.distances, weighting))
    weights = np.bincount(which, units.rarities * STEP if weighting.idf else None) * relevance
    kept = (weights > 0) & (hashes != NAME)  # every page has the name, so it tells none apart
    return Vector(hashes[kept], weights[kept].astype(np.float32), units.role, units.bearers)


def query_relevance(distances: NDArray[np.uint8], weighting: Weighting) -> NDArray[np.float64]:
    """Long and Shi's equations 2 to 4."""
    share: NDArray[np.float64] = np.minimum(distances / weighting.dmax, 1)
    match weighting.query:
        case "f1":
            return 1 - share
        case "f2":
            return 1 - share**2
        case "f3":
            return (1 - share) ** 2
        case _:
            return np.ones(len(distances))
