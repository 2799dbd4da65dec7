"""The named features of a link between two groups. methods/evidence.py lists them by kind.

This file scores nothing. A similarity or a count is given as its logarithm, and a share as it is.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.edges import Floats, sum_by
from namesakes.cluster.groups import Groups, Total
from namesakes.cluster.index import Nodes
from namesakes.cluster.measures import COSINES, Measure
from namesakes.cluster.traits import conflict
from namesakes.methods.method import Linkage

_COSINES = [measure.name.lower() for measure in list(Measure)[COSINES]]


class Links:
    """How every link of a name stands among the others. Arrays of two rows have one for each of its ends."""

    def __init__(self, groups: Groups, commonness: float, rules: Linkage) -> None:
        self.groups, self._commonness, self._rules = groups, commonness, rules
        self._sizes = groups.totals[:, Total.PAGES]
        self._ends = np.array([groups.firsts, groups.seconds])

        # These are cosines between the groups' centroids, as far as their pages were compared.
        norms = np.sqrt(np.maximum(self._sizes, 1)[:, None] + 2 * groups.inner[:, COSINES])
        self._cosines = groups.sums[:, COSINES] / (norms[groups.firsts] * norms[groups.seconds])

    def candidates(self) -> Nodes:
        """Of the links that no rule bars, those that are among the strongest of either group."""
        links = np.arange(len(self._cosines))
        links = links[~self.lack_words(links) & ~self.conflict(links)]
        ranks = _ranks(self._ends[:, links], self._cosines[links, Measure.OVERALL])
        strongest: Nodes = links[ranks.min(axis=0) < self._rules.candidates]
        return strongest

    def lack_words(self, links: Nodes) -> NDArray[np.bool_]:
        """Whether each link rests on topic words alone, or on so little that it may be chance."""
        rules, sums, bests = self._rules, self.groups.sums[links].T, self.groups.bests[links].T
        # One rare word is too little for two lone pages. A larger group is likelier to gain a page.
        needed = rules.least_telling / self._sizes[self._ends[:, links]].max(axis=0)
        is_slight = (sums[Measure.TELLING] <= needed) & (bests[Measure.PAGE_WORDS] < rules.many_page_words)
        return np.asarray(is_slight | (sums[Measure.WORDS] <= rules.least_words))

    def conflict(self, links: Nodes) -> NDArray[np.bool_]:
        return np.asarray(self._facts[0][links] > self._rules.most_conflict)

    def features(self, links: Nodes) -> dict[str, Floats]:
        features = self._likeness(links)
        for name, value in name_features(self._sizes, self._commonness, self._rules).items():
            features[name] = np.full(len(links), value, np.float32)
        features["conflicting_facts"], features["agreeing_facts"] = (each[links] for each in self._facts)

        # Of two groups with as many pages, the one that says less counts as the smaller.
        totals = self.groups.totals
        first, second = totals[self._ends[:, links]]
        by_pages, by_norm = (first[:, total] - second[:, total] for total in (Total.PAGES, Total.NORM))
        larger = (np.where(by_pages == 0, by_norm, by_pages) <= 0).astype(np.intp)
        for side, end in ("smaller", 1 - larger), ("larger", larger):
            labels = self._ends[end, links]
            features |= {f"{side}_{name}": values[labels] for name, values in self._of_groups.items()}
            rivals = self._log(self._rivals[:, end, links])
            features |= {f"{side}_rival_{name}": row for name, row in zip(_COSINES, rivals, strict=True)}
        features["several_bearers"] = np.maximum(features["smaller_several"], features["larger_several"])
        return features

    def _likeness(self, links: Nodes) -> dict[str, Floats]:
        sums, bests = self.groups.sums[links].T, self.groups.bests[links].T
        features = {
            "mean_overall": self._log(sums[Measure.OVERALL] / sums[Measure.PAIRS]),
            "best_words": np.log1p(bests[Measure.WORDS]),
            "all_words": np.log1p(sums[Measure.WORDS]),
            "same_site": sums[Measure.SAME_SITE] / sums[Measure.PAIRS],
            "best_verbatim": self._log(bests[Measure.VERBATIM]),
        }
        for extent, cosines in ("whole", self._cosines[links].T), ("best", bests[COSINES]):
            features |= {
                f"{extent}_{name}": row for name, row in zip(_COSINES, self._log(cosines), strict=True)
            }
        return features

    @cached_property
    def _of_groups(self) -> dict[str, Floats]:
        """The features of single groups, by label."""
        groups, sizes = self.groups, np.maximum(self._sizes, 1)
        means = groups.totals.T / sizes
        ends, overall = self._ends.ravel(), groups.sums[:, Measure.OVERALL]

        # A group's background is its mean likeness to other groups, apart from the two nearest.
        distant = (_ranks(self._ends, self._cosines[:, Measure.OVERALL]) >= 2).ravel()
        likeness = np.tile(overall / groups.sums[:, Measure.PAIRS], 2)
        background = sum_by(ends, likeness * distant, len(sizes))
        background /= np.maximum(np.bincount(ends, distant, len(sizes)), 1)
        # A lone page has no pair inside it, so every group is given one of a usual likeness.
        cohesion = (groups.inner[:, Measure.OVERALL] + 0.05) / (groups.inner[:, Measure.PAIRS] + 1)
        return {
            "pages": np.log(np.minimum(sizes, self._rules.largest_group)),
            "share": sizes / (self._sizes.sum() + 5),  # smoothed for few pages
            "norm": np.log1p(means[Total.NORM]),
            "about": means[Total.ABOUT],
            "absent": means[Total.ABSENT],
            "several": means[Total.SEVERAL],
            "cohesion": np.log(cohesion),
            "background": self._log(background),
            "all_links": self._log(sum_by(ends, np.tile(overall, 2), len(sizes)) / sizes),
        }

    @cached_property
    def _facts(self) -> tuple[Floats, Floats]:
        """How far each link's groups conflict in their facts, and how far they agree.

        Either counts as far as both groups' pages state facts, so one stray initial rules nothing out.
        """
        stating = self.groups.totals[:, Total.STATING] / np.maximum(self._sizes, 1)
        shares = np.sqrt(stating[self._ends].prod(axis=0))
        conflicts, agreements = np.zeros((2, len(shares)), np.float32)
        if len(links := shares.nonzero()[0]):
            ours, theirs = self.groups.facts[self._ends[:, links]]
            conflicting = conflict(ours, theirs)
            conflicts[links] = shares[links] * conflicting
            agreements[links] = shares[links] * ((ours & theirs).any(axis=1) & ~conflicting)
        return conflicts, agreements

    @cached_property
    def _rivals(self) -> Floats:
        """For each cosine, end and link, the greatest such cosine among that end's other links."""
        cosines = np.tile(self._cosines.T, 2)
        cells = (np.arange(len(cosines))[:, None] * len(self._sizes) + self._ends.ravel()).ravel()
        values = cosines.ravel()
        best, second = np.zeros((2, len(cosines) * len(self._sizes)), np.float32)
        np.maximum.at(best, cells, values)
        is_best = values == best[cells]
        np.maximum.at(second, cells, values * ~is_best)
        tied = np.bincount(cells[is_best], minlength=len(best)) > 1
        second[tied] = best[tied]
        return np.where(is_best, second[cells], best[cells]).reshape(len(cosines), 2, -1)

    def _log(self, similarities: Floats) -> Floats:
        logs: Floats = np.log(similarities + self._rules.floor)
        return logs


def name_features(sizes: Floats, commonness: float, rules: Linkage) -> dict[str, float]:
    """What holds for a whole name, given the sizes of its groups."""
    groups, lone_pages = int(np.count_nonzero(sizes)), int(np.count_nonzero(sizes == 1))
    return {
        "commonness": commonness,
        "groups": math.log(min(groups, rules.most_groups)),
        "lone_pages": (lone_pages + 2) / (groups + 4),  # smoothed for few groups
    }


def _ranks(ends: Nodes, strengths: Floats) -> Nodes:
    """For each end of each link, how many of that group's links are stronger."""
    by_strength = np.empty(len(strengths), np.intp)
    by_strength[(-strengths).argsort(kind="stable")] = np.arange(len(strengths))
    order = (ends * len(strengths) + by_strength).ravel().argsort()
    counts = np.bincount(ends.ravel())
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - (counts.cumsum() - counts).repeat(counts)
    return ranks.reshape(2, -1)
