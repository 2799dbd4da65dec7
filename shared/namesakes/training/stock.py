"""Count the units that stand near the names of many strangers."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from namesakes.methods.scorer import Stock
from namesakes.text.background import short
from namesakes.training.names import AS_GIVEN, TrainingName

_LEAST_NAMES = 3  # A unit that is under fewer names may be one person's own, and is not recorded.
_HALVING = 8.0


class StockCounts:
    """Gives the stock of any part of the names, added to a `prior` one."""

    def __init__(self, names: Sequence[TrainingName], prior: Stock | None = None) -> None:
        counts = [_people_by_unit(name) for name in names]
        units, name_counts = np.unique(np.concatenate([each for each, _ in counts]), return_counts=True)
        prior = prior or Stock([], [], _HALVING)
        self._units = np.union1d(units[name_counts >= _LEAST_NAMES], np.array(prior.units, np.uint32))
        self._prior = np.zeros(len(self._units), np.int64)
        self._prior[self._units.searchsorted(prior.units)] = prior.people
        self._people = np.zeros((len(names), len(self._units)), np.int32)
        for row, (units, people) in zip(self._people, counts, strict=True):
            _, places, ours = np.intersect1d(self._units, units, assume_unique=True, return_indices=True)
            row[places] = people[ours]

    def without(self, numbers: Collection[int] = ()) -> Stock:
        """The stock as it would be if the names with these numbers had not been seen."""
        people = np.delete(self._people, list(numbers), axis=0)
        totals = people.sum(axis=0) * (np.count_nonzero(people, axis=0) >= _LEAST_NAMES) + self._prior
        return Stock(self._units[totals > 0].tolist(), totals[totals > 0].tolist(), _HALVING)


def _people_by_unit(name: TrainingName) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    units = defaultdict(list)
    for page in name.forms[AS_GIVEN]:
        if page.people:
            units[page.people[0]].append(short(page.vector.hashes))
    each_once = [np.unique(np.concatenate(theirs)) for theirs in units.values()]
    return np.unique(np.concatenate(each_once), return_counts=True)
