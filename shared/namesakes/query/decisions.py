"""The scorer's own verdict on two groups of pages, found by linking their name again."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from namesakes.cluster.edges import Floats
from namesakes.cluster.groups import Total
from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.linkage import Round
from namesakes.cluster.odds import OddsLinkage
from namesakes.cluster.partition import Constraints
from namesakes.methods.recipe import Recipe, scorer_of
from namesakes.methods.scorer import chance_of

TOO_FEW_WORDS = "they share too few telling words, and words that a whole topic shares never make a merge"
CONFLICT = "most of their pages state facts that conflict"


@dataclass(frozen=True)
class Share:
    evidence: str
    log_odds: float  # Above 0 it speaks for one person, and below for two.


@dataclass(frozen=True)
class Decision:
    merged: bool
    pages: tuple[int, int]  # in the two groups when they were judged, counting copies once
    chance: float  # that they are one person
    needed: float  # The method's threshold: a merge needs a greater chance.
    log_odds: float  # The sum of `baseline` and the shares.
    baseline: float  # the log odds of an average pair of groups that the scorer meets
    shares: list[Share]  # the greatest first, whichever way it speaks
    rule: str | None  # what keeps them apart whatever the chance

    def __str__(self) -> str:
        ours, theirs = (f"{count:,} page{'s' * (count != 1)}" for count in self.pages)
        chance = (
            "over 99%" if self.chance > 0.99 else "under 1%" if self.chance < 0.01 else f"{self.chance:.0%}"
        )
        outcome = "merged them" if self.merged else "left them apart"
        return (
            f"The scorer weighed {ours} against {theirs} and {outcome}. It put the chance that they are "
            f"one person at {chance}, and a merge needs over {self.needed:.0%}."
            + (f" Whatever the chance, {self.rule}." if self.rule else "")
        )


class _Merge(NamedTuple):
    ends: tuple[int, int]  # the labels of the two groups
    sizes: tuple[int, int]
    odds: float
    features: dict[str, Floats]


class Decisions:
    """Linkage is a function of the stored pages and corrections, so this meets what the clusterer met."""

    def __init__(self, index: Index, constraints: Constraints, recipe: Recipe) -> None:
        self._scorer, self._needed = scorer_of(recipe), recipe.method.clustering.threshold
        self._linkage = OddsLinkage(recipe.method, self._scorer)
        everything = Change(np.empty(0, np.intp), np.arange(len(index)))
        self._linker = self._linkage.linker(index, everything, constraints)
        self._rounds: list[tuple[Round, list[int]]] = []
        self._linker.run(self._record)

    def on_page(self, node: int) -> Decision | None:
        """The least sure of the merges that took a page into a group at least as large as its own."""
        moves: list[_Merge] = []
        others: list[_Merge] = []
        for now, merged in self._rounds:
            label = int(now.labels[node])
            for merge in _merges(now, merged, [label]):
                is_smaller = merge.sizes[merge.ends.index(label)] == min(merge.sizes)
                (moves if is_smaller else others).append(merge)
        found = moves or others[:1]
        return self._decision(min(found, key=lambda merge: merge.odds), True) if found else None

    def on_joining(self, node: int, other: int) -> Decision | None:
        """The merge that put two pages together. If both joined a third group at once, the less sure."""
        for now, merged in self._rounds:
            labels = now.labels[[node, other]].tolist()
            if labels[0] == labels[1]:
                break
            merges = _merges(now, merged, labels)
            ours, theirs = ({end for m in merges if label in m.ends for end in m.ends} for label in labels)
            if direct := [merge for merge in merges if set(merge.ends) == set(labels)]:
                return self._decision(direct[0], True)
            if ours & theirs:
                return self._decision(min(merges, key=lambda merge: merge.odds), True)
        return None

    def on_parting(self, node: int, other: int) -> Decision | None:
        """The verdict on two pages' groups as they ended. The two pages are compared if no others were."""
        linker = self._linker
        ends: Nodes = np.sort(linker.labels[[node, other]])
        if ends[0] == ends[1]:
            return None
        groups = linker.groups(linker.plain_evidence)
        if not ((groups.firsts == ends[0]) & (groups.seconds == ends[1])).any():
            pair = self._linkage.graph.measure(linker.index, np.array([node]), np.array([other]))
            groups = linker.groups(linker.plain_evidence.extended(linker.between_stories(pair)))
        links, link = (
            linker.links(groups),
            np.flatnonzero((groups.firsts == ends[0]) & (groups.seconds == ends[1])),
        )
        features = links.features(link)
        sizes = groups.totals[ends, Total.PAGES].astype(int).tolist()
        merge = _Merge(tuple(ends.tolist()), tuple(sizes), float(self._scorer.judge(features)[0]), features)
        rule = CONFLICT if links.conflict(link)[0] else TOO_FEW_WORDS if links.lack_words(link)[0] else None
        return self._decision(merge, False, rule)

    def _record(self, now: Round, merged: list[int]) -> None:
        if merged:
            self._rounds.append((now, merged))

    def _decision(self, merge: _Merge, merged: bool, rule: str | None = None) -> Decision:
        baseline, by_kind = self._scorer.judge.shares(merge.features)
        shares = [Share(kind.value, round(share, 2)) for kind, share in by_kind.items()]
        return Decision(
            merged=merged,
            pages=(min(merge.sizes), max(merge.sizes)),
            chance=round(float(chance_of(np.array(merge.odds))), 3),
            needed=self._needed,
            log_odds=round(merge.odds, 2),
            baseline=round(baseline, 2),
            shares=sorted(shares, key=lambda share: -abs(share.log_odds)),
            rule=rule,
        )


def _merges(now: Round, merged: list[int], labels: list[int]) -> list[_Merge]:
    """A round's merges in which any of some groups took part."""
    merges = []
    for verdict in merged:
        first, second = int(now.verdicts.firsts[verdict]), int(now.verdicts.seconds[verdict])
        if first in labels or second in labels:
            sizes = int(now.sizes[first]), int(now.sizes[second])
            features = {name: values[verdict : verdict + 1] for name, values in now.features.items()}
            merges.append(_Merge((first, second), sizes, float(now.verdicts.weights[verdict]), features))
    return merges
