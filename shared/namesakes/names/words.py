"""Step from word to word around a place in a text. Each step looks a bounded distance."""

import re

from msgspec import Struct

from namesakes.names.affixes import DEGREES, GENERATIONS, TITLES
from namesakes.names.folding import GAP, LETTER, fold
from namesakes.names.lexicon import given_names, ordinary_words, wordlike_names

MAX_FORENAMES = 5  # initials and particles included

HYPHENS = frozenset("-\u2010\u2011")
JOINS = HYPHENS | frozenset("'’‘ʼʻ`´")
STOPS = frozenset((".", ". ", ".\n", ".-"))
COMMAS = frozenset((", ", ",", ",\n", " , "))

_STEP = re.compile(f"({GAP}{{1,4}}+)({LETTER}{{1,30}}+)")
_REACH = 34


class Word(Struct, gc=False):
    text: str
    key: str  # folded
    gap: str  # what stands between it and the place that the step began at
    start: int
    end: int

    @property
    def is_initial(self) -> bool:
        return len(self.key) == 1 and self.text.isupper()

    @property
    def is_initials(self) -> bool:
        """As in "JF Smith"."""
        return 1 < len(self.key) < 4 and self.text.isupper() and self.is_namelike and not self.is_given_name

    @property
    def is_namelike(self) -> bool:
        """Whether it could be part of somebody's name: capitalised, and no ordinary word or title."""
        key = self.key
        if len(key) < 2 or not self.text[0].isupper() or key in ordinary_words():
            return False
        return key not in TITLES and key not in DEGREES and key not in GENERATIONS

    @property
    def is_given_name(self) -> bool:
        """Whether it is a well-known given name and could be little else."""
        return self.key in given_names() and self.key not in wordlike_names() and self.text[0].isupper()


def before(text: str, at: int) -> Word:
    """The word before `at`, or an empty one if none is near."""
    step = _STEP.match(text[at - _REACH if at > _REACH else 0 : at][::-1])
    if not step:
        return Word("", "", "", at, at)
    start, end = at - step.end(), at - step.end(1)
    word = text[start:end]
    return Word(word, fold(word), text[end:at], start, end)


def after(text: str, at: int) -> Word:
    """The word after `at`, or an empty one if none is near."""
    step = _STEP.match(text, at)
    if not step:
        return Word("", "", "", at, at)
    return Word(step[2], fold(step[2]), step[1], step.start(2), step.end())
