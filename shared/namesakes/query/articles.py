"""Which of the people on a name's disambiguation page a cluster is."""

from collections import defaultdict
from collections.abc import Sequence

from namesakes.messages import Role, Vector

_ENOUGH = 4.0  # mean IDF a page: about what "basketball player" carries
_LEAD = 2.0  # times the evidence for the runner-up


def article_of(vectors: Sequence[Vector]) -> str | None:
    """The title of the Wikipedia article that one person's pages clearly match, if there is one."""
    about = [vector for vector in vectors if vector.role is not Role.ABSENT]
    scores: dict[str, list[float]] = defaultdict(list)
    for vector in about:
        for article, score in vector.bearers:
            scores[article].append(score)
    ranked = sorted(((sum(sorted(s)) / len(about), article) for article, s in scores.items()), reverse=True)
    if not ranked or ranked[0][0] < _ENOUGH or (ranked[1:] and ranked[0][0] < _LEAD * ranked[1][0]):
        return None
    return ranked[0][1]
