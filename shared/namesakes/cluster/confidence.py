"""What a page's confidence rests on. The scorer's calibration turns these terms into chances."""

import numpy as np

from namesakes.cluster.edges import Floats, sum_by
from namesakes.cluster.features import name_features
from namesakes.cluster.linkage import Linker, Round
from namesakes.cluster.measures import Measure
from namesakes.methods.method import Linkage

_MOST_ODDS = 7  # Log odds beyond this, either way, say no more.


class Doubts:
    """Watches a linker, and keeps the doubt of every merge that brought a page to its group."""

    def __init__(self, size: int) -> None:
        self._doubts = np.zeros(size)  # -ln of the chance that all of a page's merges were right

    def __call__(self, now: Round, merged: list[int]) -> None:
        """A wrong merge leaves the larger side with its own main person, so only the other is in doubt."""
        firsts, seconds, odds = now.verdicts.where(np.array(merged, np.intp))
        sizes = now.sizes
        doubts = np.logaddexp(0, -odds)
        for ours, theirs in (firsts, seconds), (seconds, firsts):
            by_group = np.bincount(ours, doubts * (sizes[ours] <= sizes[theirs]), len(sizes))
            self._doubts += by_group[now.labels]

    def terms(self, linker: Linker, last: Round, rules: Linkage) -> dict[str, Floats]:
        """Each has an entry for every page. methods/evidence.py says which of them each curve takes."""
        labels, (firsts, seconds, measures) = linker.labels, linker.evidence
        rivals = np.full(len(labels), -_MOST_ODDS, np.float32)
        for ends in last.verdicts.firsts, last.verdicts.seconds:
            np.maximum.at(rivals, ends, last.verdicts.weights)

        def likeness(edges: Floats) -> Floats:
            """Each story's summed likeness to the pages that some edges lead to."""
            sums = sum_by(firsts, edges, len(labels)) + sum_by(seconds, edges, len(labels))
            return np.asarray(np.log(sums[linker.originals] + rules.floor))

        inside, overall = labels[firsts] == labels[seconds], measures[:, Measure.OVERALL]
        sizes = last.sizes
        of_name = name_features(sizes, linker.index.traits.commonness, rules)
        of_name["largest_share"] = float(sizes.max() / sizes.sum())
        return {
            "merges": -np.log(np.expm1(self._doubts) + np.exp(-_MOST_ODDS)),
            "rival": rivals[labels],
            # A group of one story rests on its copies, whose likeness is 1.
            "support": np.where(sizes[labels] > 1, likeness(overall * inside), 0),
            "rivalry": likeness(overall * ~inside),
            "pages": np.log(np.minimum(sizes[labels], rules.largest_group)),
            "norm": np.log1p(linker.index.norms),
            **{name: np.full(len(labels), value) for name, value in of_name.items()},
        }
