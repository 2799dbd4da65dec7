"""What a person's pages say of them, with a source for each item."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from namesakes.extract.document import Document, whole_words
from namesakes.messages import Vector
from namesakes.query.terms import spell

_TERMS, _ITEMS = 8, 5
_MENTIONS, _REACH = 6, 300  # a page is read this many characters around its first mentions


@dataclass(frozen=True)
class Item:
    text: str
    page_id: int  # a page that it comes from


class Source(NamedTuple):
    page_id: int
    vector: Vector
    passages: str


def passages(document: Document) -> str:
    """The text around the first mentions, or else the start of the page."""
    spans: list[list[int]] = []
    for start, end in [(m.start, m.end) for m in document.mentions[:_MENTIONS]] or [(_REACH, _REACH)]:
        start, end = whole_words(document.text, max(0, start - _REACH), end + _REACH, start, end)
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return "\n".join(document.text[start:end] for start, end in spans)


def telling_terms(sources: Sequence[Source]) -> list[Item]:
    """The heaviest units that the pages share, without two that have a word in common."""
    vectors = [source.vector for source in sources]
    units, firsts, which, counts = np.unique(
        np.concatenate([vector.hashes for vector in vectors]), True, True, True
    )
    weights = np.concatenate([vector.weights / (np.linalg.norm(vector.weights) or 1) for vector in vectors])
    owners = np.repeat([source.page_id for source in sources], [len(vector.hashes) for vector in vectors])
    best = np.argsort(-np.bincount(which, weights) * counts, kind="stable")[: 6 * _TERMS]
    spellings = spell(units[best], ["\n".join(source.passages for source in sources)]) if len(best) else {}
    terms: list[Item] = []
    used: set[str] = set()
    for unit, page_id in zip(units[best].tolist(), owners[firsts[best]].tolist(), strict=True):
        if (term := spellings.get(unit)) and used.isdisjoint(words := term.casefold().split()):
            terms.append(Item(term, page_id))
            used.update(words)
    return terms[:_TERMS]


def organisations_and_places(sources: Sequence[Source], name: str) -> tuple[list[Item], list[Item]]:
    from namesakes.query.proper_nouns import proper_nouns

    found = [
        (is_organisation, Item(text, source.page_id))
        for source in sources
        for is_organisation, text in dict.fromkeys(proper_nouns(source.passages, name))
    ]
    organisations, places = (commonest(item for kind, item in found if kind is k) for k in (True, False))
    return organisations, places


def commonest(items: Iterable[Item]) -> list[Item]:
    firsts: dict[str, Item] = {}
    counts = Counter(firsts.setdefault(item.text.casefold(), item) for item in items if item.text)
    return [item for item, _ in counts.most_common(_ITEMS)]
