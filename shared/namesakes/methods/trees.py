"""Boosted regression trees as plain data, evaluated in NumPy."""

from importlib.resources import files
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_128_digest

from namesakes.errors import NamesakesError

DEPTH = 3
FEATURES = (
    *("is_name", "count", "share", "idf", "first", "spread", "page_units"),
    *("title", "metadata", "heading", "capital", "phrase"),
)
_ROWS = 2048  # predicted at once


class Fitted(Struct, forbid_unknown_fields=True):
    """The file. Each tree is complete and lies level by level; a value above a threshold goes right."""

    made_by: str
    features: tuple[str, ...]
    learning_rate: float
    base: float
    splits: list[list[int]]  # of each tree, the feature at each inner node
    thresholds: list[list[float]]
    leaves: list[list[float]]  # already scaled by the learning rate


class Trees:
    def __init__(self, fitted: Fitted) -> None:
        count, inner = len(fitted.splits), (1 << DEPTH) - 1
        self._base = fitted.base
        self._splits = np.array(fitted.splits, np.intp).reshape(count, inner)
        self._thresholds = np.array(fitted.thresholds, np.float32).reshape(count, inner, 1)
        self._leaves = np.array(fitted.leaves).reshape(count, inner + 1)
        if fitted.features != FEATURES or not np.isin(self._splits, range(len(FEATURES))).all():
            raise ValueError("it was fitted on other features")
        self.digest = xxh3_128_digest(msgspec.json.encode(msgspec.structs.replace(fitted, made_by="")))

    def predict(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        """For a row of each feature and a column of each unit, a score from 0 to 1."""
        blocks = np.split(features, range(_ROWS, features.shape[1], _ROWS), axis=1)
        return np.clip(self._base + np.concatenate([self._sum(block) for block in blocks]), 0, 1)

    def _sum(self, features: NDArray[np.float32]) -> NDArray[np.float64]:
        # A tree's seven answers make one byte, whose bits then lead to a leaf.
        answers = (features[self._splits] > self._thresholds).view(np.uint8)
        packed = sum(answers[:, node] << node for node in range(answers.shape[1]))
        node = np.zeros_like(packed)
        for _ in range(DEPTH):
            node = 2 * node + 1 + (packed >> node & 1)
        total: NDArray[np.float64] = np.take_along_axis(self._leaves, node - answers.shape[1], 1).sum(axis=0)
        return total


def load_trees(path: str | None) -> Trees:
    """The model in a file, or the shipped one."""
    source = Path(path) if path else files("namesakes") / "data" / "content.json"
    try:
        return Trees(msgspec.json.decode(source.read_bytes(), type=Fitted))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NamesakesError(
            f"Cannot use the content model {source}: {cause}. `namesakes train` fits one."
        ) from None
