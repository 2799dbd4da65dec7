"""Tell from a page's source, without parsing it, that its text cannot hold any of a few surnames.

A word of the text is a word of the source, or is joined from pieces: `<b>S</b>m&#237;th`. So a surname is
ruled out only if no choice of pieces, from anywhere in the page, makes it up.
"""

import re
from collections.abc import Collection
from unicodedata import normalize

import numpy as np

from namesakes.intake.markup import resolve_entities
from namesakes.names.sieve import LETTERS, NumberSet, words_in
from namesakes.names.views import Views

_ASCII = bytes(range(128))
_ENTITY = re.compile(rb"&#?\w+;?")
_ESCAPE = "\x1b"  # begins a colour code, whose last letter is not shown
_JOINT = 1  # stands for what a word may go on after: a tag, an entity, a control or a character beyond ASCII
_JOINTS = bytes([*b"<&", *range(9), *range(14, 32), *range(127, 256)])
_KINDS = bytes(b | 32 if bytes([b]).isalpha() else _JOINT if b in _JOINTS else 32 for b in range(256))


class Glance:
    def __init__(self, surnames: Collection[str]) -> None:
        """Each surname is one folded word in ASCII."""
        self._surnames = {surname[:LETTERS] for surname in surnames}
        self._openings = {surname[:end] for surname in self._surnames for end in range(LETTERS)}
        pieces = {s[start:end] for s in surnames for end in range(len(s) + 1) for start in range(end)}
        self._pieces = NumberSet(words_in(f" {' '.join(pieces)} ")[0])

    def may_spell(self, source: str) -> bool:
        """`source` is HTML or plain text."""
        data = source.encode()
        others = resolve_entities(b" ".join(set(_ENTITY.findall(data))))
        if not source.isascii():
            others = " ".join([others, *set(data.translate(None, _ASCII).decode())])
        if _ESCAPE in source or _ESCAPE in others:
            return True
        kinds = b" %b " % data.translate(_KINDS)
        words, _, ends = words_in(kinds)
        known = self._pieces.find(words)
        pieces = words[known].astype("<u8").view(f"S{LETTERS}")
        joints = np.frombuffer(kinds, np.uint8)[ends[known]] == _JOINT
        inner = set(Views(normalize("NFC", others)).spaced.text.split())
        inner.update(map(bytes.decode, set(pieces[joints].tolist())))
        return self._joins(inner, inner.union(map(bytes.decode, set(pieces.tolist()))))

    def _joins(self, inner: set[str], last: set[str]) -> bool:
        """Whether any of the inner pieces, then a last one, make up a surname."""
        openings = {""}
        while openings:
            if any((opening + piece)[:LETTERS] in self._surnames for opening in openings for piece in last):
                return True
            openings = {opening + piece for opening in openings for piece in inner} & self._openings
        return False
