"""What a page states of a name's bearer that another page can contradict."""

import re
from collections import Counter
from itertools import pairwise
from zlib import crc32

from namesakes.extract.document import Document
from namesakes.messages import Facts
from namesakes.names.mentions import Mention

_SUFFIXES = {"jr": 1, "ii": 1, "sr": 2, "iii": 4, "iv": 8}
_DAY = r"(?:[A-Za-z]{3,9}\.? \d\d?, |\d\d? [A-Za-z]{3,9} )?"
_YEAR = r"(1[5-9]\d\d|20\d\d)"
_BORN = rf"(?:b\.|[Bb]orn|Birth|was born)\W[^\n;]{{0,30}}?{_YEAR}"
_LIFE = re.compile(rf"\W{{0,4}}(?:{_BORN}|{_DAY}{_YEAR} ?[-–—] ?{_DAY}{_YEAR})")
_LIFETIME = range(26, 105)  # a shorter span after a name is more often a term of office
_OPENING = re.compile(r"[\n;][\W\d]*(?:Dr\.? )?$")
# An entry says who its bearer is, after a mark or after "is a", and not what they did.
_ENTRY = re.compile(r"(?: ?[,(:|–—\n-]\W{0,9}| (?:is|was) an? )(\w{1,40}\W{1,9}\w{1,40})")
_ENTRY_LENGTH = 300
# Running text goes on with "she" or a surname, so a sentence that introduces the name anew means another.
_SENTENCE_END = re.compile(r"[.!?] $")
_INTRODUCTION = re.compile(r" (?:is|was) an? ")


def find_facts(document: Document) -> tuple[Facts, bool]:
    """The facts that over two thirds of the mentions stating them agree on, and whether the page has
    several bearers of the name: a fact is in dispute, or it lists them.
    """
    stated = [_stated(document.text, mention) for mention in document.mentions if mention.spells]
    agreed, disputed = [0] * len(Facts._fields), False
    for field, column in enumerate(zip(*stated, strict=True)):
        if any(column):
            votes = Counter(filter(None, column))
            [(value, count)] = votes.most_common(1)
            if 3 * count > 2 * votes.total():
                agreed[field] = value
            else:
                disputed = True
    return Facts(*agreed), disputed or _lists_bearers(document)


def _lists_bearers(document: Document) -> bool:
    """Whether most mentions open an entry, and two entries close together go on differently."""
    text = document.text
    in_body = [m for m in document.mentions if m.start >= document.body_at]
    entries = [
        (m.start, rest[1])
        for m in in_body
        if m.spells and (rest := _ENTRY.match(text, m.end)) and _opens_entry(text, m)
    ]
    return 2 * len(entries) > len(in_body) and any(
        later - start < _ENTRY_LENGTH and rest != other for (start, rest), (later, other) in pairwise(entries)
    )


def _opens_entry(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - 8) : mention.start]
    introduces = _SENTENCE_END.search(before) and _INTRODUCTION.match(text, mention.end)
    return bool(introduces or _OPENING.search(before))


def _stated(text: str, mention: Mention) -> Facts:
    initial = middle = birth = 0
    if mention.middle:
        word = mention.middle.split()[0]
        initial = 1 << ord(word[0]) % 64
        middle = 1 << crc32(word[:3].encode()) % 64 if len(word) > 2 else 0  # Phil is Philip
    if (life := _LIFE.match(text, mention.end)) and (life[1] or int(life[3]) - int(life[2]) in _LIFETIME):
        year = int(life[1] or life[2])
        birth = 1 << year % 64 | 1 << (year + 1) % 64  # so that years one apart agree
    return Facts(initial, middle, _SUFFIXES.get(mention.suffix, 0), birth)
