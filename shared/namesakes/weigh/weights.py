"""Weigh a page's units: TF-IDF, times Long and Shi's relevance to the name."""

import numpy as np
from numpy.typing import NDArray

from namesakes.messages import Units, Vector
from namesakes.methods.method import Weighting
from namesakes.methods.recipe import Recipe
from namesakes.weigh.background import idf


def weigh_units(units: Units, recipe: Recipe) -> Vector:
    hashes, which, counts = np.unique(units.hashes, return_inverse=True, return_counts=True)
    relevance = np.zeros(len(hashes))
    np.maximum.at(relevance, which, query_relevance(units.distances, recipe.method.weighting))
    weights = counts * idf(hashes) * relevance
    kept = weights > 0
    return Vector(hashes[kept], weights[kept].astype(np.float32), units.role)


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
        case "none":
            return np.ones(len(distances))
