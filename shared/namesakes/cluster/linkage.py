"""Merge groups of pages while the scorer says that they are one person, the surest first."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.edges import Edges, Floats
from namesakes.cluster.features import Links
from namesakes.cluster.graph import Graph, Pairs
from namesakes.cluster.groups import Groups, Total
from namesakes.cluster.index import Index, Nodes
from namesakes.cluster.partition import Constraints, Partition
from namesakes.cluster.topics import EverydayWords
from namesakes.cluster.traits import FactRows
from namesakes.methods.method import Method
from namesakes.methods.scorer import Discounts, Features

Judge = Callable[[Features], Floats]


class Round(NamedTuple):
    """The scorer's verdicts on one state of the groups."""

    labels: Nodes  # of each page's group
    sizes: Floats  # by label, counting copies once
    facts: FactRows  # by label
    verdicts: Edges  # between labels, with the log odds that the two are one person
    features: Features  # with an entry for each verdict


Watcher = Callable[[Round, list[int]], None]  # It is given a round, and the verdicts that led to a merge.


class Linker:
    """Links one name, once. Must-links and copies start as one group, and `run` does the rest."""

    def __init__(
        self,
        index: Index,
        pairs: Pairs,
        constraints: Constraints,
        method: Method,
        judge: Judge,
        discounts: Discounts,
    ) -> None:
        self.index, self._method, self._judge, self._discounts = index, method, judge, discounts
        self._rules, threshold = method.clustering.linkage, method.clustering.threshold
        self._bar = math.log(threshold / (1 - threshold)) if threshold < 1 else math.inf

        self._partition, stories = Partition(len(index), constraints), Partition(len(index))
        for pair in zip(pairs.copies.firsts.tolist(), pairs.copies.seconds.tolist(), strict=True):
            if self._partition.merge(*pair):
                stories.merge(*pair)
        self.labels = self._partition.labels()
        self.originals = stories.labels()
        self._stories = (self.originals == np.arange(len(index))).nonzero()[0]
        self._everyday = EverydayWords(index.vectors, self._stories, self._rules)
        self.evidence = self.between_stories(pairs.measured)
        # A page about several people of the name is no evidence between two others, so it bridges none.
        several = index.traits.several
        is_plain = ~several[self.evidence.firsts] & ~several[self.evidence.seconds]
        self.plain_evidence = self.evidence.where(is_plain)

    def run(self, watch: Watcher) -> Round:
        """Merge all that should be, and return the verdicts on the groups that remain."""
        last = self._merge_in_rounds(self.groups(self.plain_evidence), self._bar, watch)
        self._merge_large_groups(watch)
        self._place_lists(watch)
        return last if (last.labels == self.labels).all() else self._round(self.groups(self.plain_evidence))

    def between_stories(self, measured: Edges) -> Edges:
        """Copies count once, so between two stories only the best of their pairs of pages does."""
        edges = measured.between(self.originals)
        self._everyday.count_into(edges)
        return edges

    def groups(self, evidence: Edges, counted: Nodes | None = None) -> Groups:
        """The groups as they are now."""
        counted = self._stories if counted is None else counted
        return Groups.of_pages(self.index, counted, evidence).merged(self.labels)

    def links(self, groups: Groups) -> Links:
        return Links(groups, self.index.traits.commonness, self._rules)

    def _round(self, groups: Groups) -> Round:
        links = self.links(groups)
        chosen = links.candidates()
        chosen = np.delete(chosen, self._partition.forbidden(groups.firsts[chosen], groups.seconds[chosen]))
        features = links.features(chosen) if len(chosen) else {}
        odds = self._judge(features) if features else np.empty(0, np.float32)
        verdicts = Edges(groups.firsts[chosen], groups.seconds[chosen], odds)
        return Round(self.labels, groups.totals[:, Total.PAGES], groups.facts, verdicts, features)

    def _merge_in_rounds(self, groups: Groups, bar: float, watch: Watcher) -> Round:
        """There is a bounded number of rounds, and in each every group may move (Monath et al. 2021)."""
        now = self._round(groups)
        for margin in self._rules.margins:
            if (now.verdicts.weights > bar + margin).any():
                merged, labels = self._merge(now, bar + margin)
                watch(now, merged)
                groups = groups.merged(labels)
                now = self._round(groups)
        watch(now, [])
        return now

    def _merge_large_groups(self, watch: Watcher) -> None:
        """A large group's pages have only each other as neighbours, so compare samples of such groups."""
        rules, is_plain = self._rules, ~self.index.traits.several
        stories, sizes = self._stories[is_plain[self._stories]], np.bincount(self.labels[is_plain])
        largest = (-sizes).argsort(kind="stable")[: rules.most_sampled].tolist()
        large = [label for label in largest if sizes[label] >= rules.neighbours]
        if len(large) < 2:
            return
        nodes = np.sort(np.concatenate([stories[self.labels[stories] == g][: rules.sample] for g in large]))
        sample = Index(self._method.similarity)
        change = sample.update({self.index.keys[node]: self.index.vectors[node] for node in nodes.tolist()})
        firsts, seconds, measures = Graph(self._method, self._discounts).update(sample, change).measured
        evidence = self.between_stories(Edges(nodes[firsts], nodes[seconds], measures))
        self._merge_in_rounds(self.groups(evidence, nodes), self._bar + rules.sample_margin, watch)

    def _place_lists(self, watch: Watcher) -> None:
        """Each page about several people joins the one person whom it is most likely about, if any."""
        several, evidence = self.index.traits.several, self.evidence
        if several.any():
            is_list = np.bincount(self.labels, ~several, len(several)) == 0  # by label
            between_lists = is_list[self.labels[evidence.firsts]] & is_list[self.labels[evidence.seconds]]
            offers = self._round(self.groups(evidence.where(~between_lists)))
            merged, _ = self._merge(offers, self._bar, is_list)
            watch(offers, merged)

    def _merge(
        self, now: Round, bar: float, movers: NDArray[np.bool_] | None = None
    ) -> tuple[list[int], Nodes]:
        """Each group, or each of `movers`, joins its best partner above the bar, if that one stays put.

        It returns the verdicts that were acted on, and each old label's new one.
        """
        choices = _choices(now.verdicts, bar, movers)
        sizes, facts = now.sizes.tolist(), now.facts
        stating = set(facts.nonzero()[0].tolist())
        taught: set[int] = set()
        merged: list[int] = []
        moved: list[int] = []
        for mover, (target, verdict) in choices.items():
            if target in choices:
                # Of two that choose each other, the larger stays put, or else the one with the lower label.
                wanted = choices[target][0]
                is_mutual = wanted in choices and choices[wanted][0] == target
                if not (is_mutual and (sizes[target], -target) > (sizes[wanted], -wanted)):
                    continue
            # Two newcomers might conflict with each other, so only one a round may bring a new fact.
            brings_fact = movers is None and mover in stating and (facts[mover] & ~facts[target]).any()
            if not (brings_fact and target in taught) and self._partition.merge(mover, target):
                merged.append(verdict)
                moved += (mover, target)
                if brings_fact:
                    taught.add(target)
        labels = np.arange(len(self.labels))
        labels[moved] = [self._partition.find(label) for label in moved]
        self.labels = labels[self.labels]
        return merged, labels


def _choices(verdicts: Edges, bar: float, movers: NDArray[np.bool_] | None) -> dict[int, tuple[int, int]]:
    """By group, its best partner above the bar and the number of that verdict. The surest come first."""
    passing = (verdicts.weights > bar).nonzero()[0]
    passing = passing[(-verdicts.weights[passing]).argsort(kind="stable")]
    choices: dict[int, tuple[int, int]] = {}
    pairs = zip(verdicts.firsts[passing].tolist(), verdicts.seconds[passing].tolist(), strict=True)
    for verdict, (first, second) in zip(passing.tolist(), pairs, strict=True):
        choices.setdefault(first, (second, verdict))
        choices.setdefault(second, (first, verdict))
    return {group: choice for group, choice in choices.items() if movers is None or movers[group]}
