"""Long and Shi's content relevance: a unit counts if the page is about both it and the name."""

import numpy as np
from numpy.typing import NDArray

from namesakes.extract.layout import MARKS, NAME
from namesakes.messages import Units
from namesakes.methods.trees import Trees
from namesakes.text.tokens import Hashes


def content_relevance(units: Units, trees: Trees, theta: float) -> NDArray[np.float64]:
    """vr of each distinct unit, by ascending hash: r(q) r(u) if both reach theta, and 1 for the name."""
    hashes, features = features_of(units)
    if NAME not in hashes[:1] or (of_name := trees.predict(features[:, :1])[0]) < theta:
        return np.where(hashes == NAME, 1.0, 0.0)
    scores = trees.predict(features)
    return np.where(hashes == NAME, 1, np.where(scores >= theta, of_name * scores, 0))


def features_of(units: Units) -> tuple[Hashes, NDArray[np.float32]]:
    """The distinct units, and a row for each of `trees.FEATURES`. Nearness to the name is no feature."""
    assert units.layout
    hashes, some, which, counts = np.unique(
        units.hashes, return_index=True, return_inverse=True, return_counts=True
    )
    first, last = np.full(len(hashes), 255, np.uint8), np.zeros(len(hashes), np.uint8)
    np.minimum.at(first, which, units.layout.places)
    np.maximum.at(last, which, units.layout.places)
    marks = [np.bincount(which, units.layout.marks >> bit & 1) / counts for bit in range(len(MARKS))]
    size = np.full(len(hashes), len(which))
    rows = [hashes == NAME, counts, counts / size, units.rarities[some], first, last - first, size, *marks]
    return hashes, np.array(rows, np.float32)
