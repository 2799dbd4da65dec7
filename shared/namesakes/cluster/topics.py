"""Which shared words are telling, and which belong to a topic.

A rare word or a proper name always counts as one telling word. An everyday word counts as part of one
while few of the name's pages hold it. Beyond that it is a topic word, as "police" is in a crawl of crime
news, and counts for nothing. Linkage never merges groups that share too few telling words, so topic words
cannot add up to a merge.
"""

from collections.abc import Sequence

import numpy as np

from namesakes.cluster.edges import Edges, Floats, find, sum_by
from namesakes.cluster.index import Nodes, ranges
from namesakes.cluster.measures import Measure, details_of, tellingness
from namesakes.messages import Flag, Vector
from namesakes.methods.method import Linkage


class EverydayWords:
    """An entry for each everyday word that two of a name's stories share, unless it is a topic word."""

    def __init__(self, vectors: Sequence[Vector], stories: Nodes, rules: Linkage) -> None:
        self._size = len(vectors)
        words, nodes, worth = _everyday_words([vectors[node] for node in stories.tolist()], stories, rules)
        order = words.argsort()
        words, nodes, worth = words[order], nodes[order], worth[order]
        is_start = np.ones(len(words) + 1, bool)
        is_start[1:-1] = words[1:] != words[:-1]
        bounds = is_start.nonzero()[0]
        holders = np.diff(bounds)

        # Each holder of a word is paired with those after it.
        places = np.arange(len(words))
        later = bounds[1:].repeat(holders) - places - 1
        later[holders.repeat(holders) > rules.topic_pages] = 0
        ours, theirs = places.repeat(later), ranges(places + 1, later)
        firsts, seconds = nodes[ours], nodes[theirs]
        self._pairs = np.minimum(firsts, seconds) * self._size + np.maximum(firsts, seconds)
        self._worth = np.minimum(worth[ours], worth[theirs])

    def count_into(self, edges: Edges) -> None:
        """Add the words that each edge's pages share to its measures."""
        entries, hits = find(edges.firsts * self._size + edges.seconds, self._pairs)
        own = edges.weights[hits, Measure.OWN]
        edges.weights[:, Measure.WORDS] += sum_by(hits, own, len(edges.firsts))
        edges.weights[:, Measure.TELLING] += sum_by(hits, own * self._worth[entries], len(edges.firsts))


def _everyday_words(vectors: list[Vector], nodes: Nodes, rules: Linkage) -> tuple[Nodes, Nodes, Floats]:
    """Each page's everyday words, and beside each the page's node and what the word counts for."""
    details = [details_of(vector) for vector in vectors]
    flags = np.concatenate([each.flags for each in details])
    worth = tellingness(np.concatenate([each.rarities for each in details]), flags, rules)
    kept = (flags & Flag.WORD > 0) & (worth < 1)
    hashes = np.concatenate([vector.hashes for vector in vectors]).view(np.intp)
    return hashes[kept], nodes.repeat([len(vector.hashes) for vector in vectors])[kept], worth[kept]
