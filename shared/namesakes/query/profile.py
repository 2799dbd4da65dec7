"""What a person's pages say of them, with a source for each item."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from namesakes.extract.document import Document, whole_words
from namesakes.messages import Vector
from namesakes.query.occupations import is_occupation
from namesakes.query.terms import spell

_TERMS, _CANDIDATES, _ITEMS = 8, 60, 5
# Words with no number or stop among them, or the years of a life.
_WORD = r"[^\W\d_][^\d .,:;!?()\[\]|/\"“”–—<>=+*…-]*"
_READABLE = re.compile(rf"{_WORD}(?:[ -]{_WORD})*|\d{{4}}[-–]\d{{4}}")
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
    """The heaviest units that the pages share, an occupation first, and no two with a word in common.

    A word gives way to a phrase that holds it, if about as many pages have that.
    """
    candidates = _candidates(sources)
    occupation = [each for each in candidates if len(each.words) == 1 and is_occupation(each.words[0])][:1]
    terms: list[Item] = []
    used: set[str] = set()
    for candidate in occupation + candidates:
        if used.isdisjoint(candidate.words) and len(terms) < _TERMS:
            phrases = (
                other
                for other in candidates
                if {*other.words} > {*candidate.words}
                and 2 * other.pages > candidate.pages
                and other.is_compound
                and used.isdisjoint(other.words)
            )
            chosen = next(phrases, candidate)
            terms.append(chosen.item)
            used.update(chosen.words)
    return terms


class _Candidate(NamedTuple):
    item: Item
    words: list[str]
    pages: int

    @property
    def is_compound(self) -> bool:
        """As "Larkspur Holdings" and "finance director" are, and "Lorne ferry" is not."""
        first, *_, last = self.item.text.replace("-", " ").split()
        return first[0].isupper() == last[0].isupper() and (first[0].isupper() or self.pages > 1)


def _candidates(sources: Sequence[Source]) -> list[_Candidate]:
    vectors = [source.vector for source in sources]
    hashes = np.concatenate([vector.hashes for vector in vectors])
    units, firsts, which, counts = np.unique(hashes, True, True, True)
    weights = np.concatenate([vector.weights / (np.linalg.norm(vector.weights) or 1) for vector in vectors])
    owners = np.repeat([source.page_id for source in sources], [len(vector.hashes) for vector in vectors])
    best = np.argsort(-np.bincount(which, weights) * counts**2, kind="stable")[:_CANDIDATES]
    spellings = spell(units[best], ["\n".join(source.passages for source in sources)]) if len(best) else {}
    return [
        _Candidate(Item(text, page_id), re.split("[ -]", text.casefold()), pages)
        for unit, page_id, pages in np.column_stack([best, owners[firsts[best]], counts[best]]).tolist()
        if _READABLE.fullmatch(text := spellings.get(int(units[unit]), ""))
    ]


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
