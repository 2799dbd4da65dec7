"""What a clustering algorithm takes and gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.partition import Constraints


class Grouping(NamedTuple):
    """A pure function of a name's pages and constraints. The arrays have an entry for each node."""

    labels: Nodes  # the lowest node of the same person
    confidences: NDArray[np.float64] | None = None  # None if the method has no calibrated one
    originals: Nodes | None = None  # the page that stands for each set of copies
    suggestions: Sequence[tuple[int, int, float]] = ()  # two labels, and how near they came to merging


class Grouper(Protocol):
    """Clusters one name, keeping what it needs to do so again after a change."""

    @property
    def nbytes(self) -> int: ...

    def regroup(self, index: Index, change: Change, constraints: Constraints) -> Grouping: ...
