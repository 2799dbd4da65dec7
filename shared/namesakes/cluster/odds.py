"""The default algorithm: compare new pages with their neighbours, link, and say how sure each result is."""

import numpy as np

from namesakes.cluster.confidence import Doubts
from namesakes.cluster.graph import Graph
from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Change, Index
from namesakes.cluster.linkage import Linker
from namesakes.cluster.partition import Constraints
from namesakes.methods.method import Method
from namesakes.methods.scorer import Scorer


class OddsLinkage:
    def __init__(self, method: Method, scorer: Scorer) -> None:
        self._method, self._scorer = method, scorer
        self.graph = Graph(method, scorer.discounts)

    @property
    def nbytes(self) -> int:
        return self.graph.nbytes

    def linker(self, index: Index, change: Change, constraints: Constraints) -> Linker:
        pairs = self.graph.update(index, change)
        return Linker(index, pairs, constraints, self._method, self._scorer.judge, self._scorer.discounts)

    def regroup(self, index: Index, change: Change, constraints: Constraints) -> Grouping:
        rules, curves = self._method.clustering.linkage, self._scorer.calibration
        linker, doubts = self.linker(index, change, constraints), Doubts(len(index))
        last = linker.run(doubts)

        terms = doubts.terms(linker, last, rules)
        is_alone = np.bincount(linker.labels)[linker.labels] == 1
        confidences = np.where(is_alone, curves.alone.chance(terms), curves.together.chance(terms))

        chances = last.verdicts._replace(weights=curves.suggestion.chance({"odds": last.verdicts.weights}))
        firsts, seconds, scores = chances.where(chances.weights > rules.suggest)
        suggestions = list(zip(firsts.tolist(), seconds.tolist(), scores.tolist(), strict=True))
        return Grouping(linker.labels, confidences.astype(float), linker.originals, suggestions)
