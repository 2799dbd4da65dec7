"""How far tokens are from a name."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_FAR = 1 << 40


def distances_to(places: NDArray[np.intp], anchors: ArrayLike, start: int = 0) -> NDArray[np.intp]:
    """From each place to the nearest anchor. Both ascend. With no anchor, to `start`."""
    fence = np.concatenate(([-_FAR], anchors if np.size(anchors) else [start], [_FAR]))
    between = np.diff(places.searchsorted(fence))
    gaps: NDArray[np.intp] = np.minimum(
        fence[1:].repeat(between) - places, places - fence[:-1].repeat(between)
    )
    return gaps


def nearest(distances: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """The places of the least distances, in order."""
    if len(distances) <= most:
        return np.arange(len(distances))
    return np.sort(np.argsort(distances, kind="stable")[:most])
