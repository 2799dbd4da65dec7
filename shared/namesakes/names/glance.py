"""Tell from a page's source, without parsing it, that its text cannot hold any of a few surnames.

A word of the text is a word of the source, or is joined from pieces: `<b>S</b>m&#237;th`. So a surname is
ruled out only if no choice of pieces, from anywhere in the page, makes it up.
"""

import re
from collections.abc import Collection
from string import ascii_letters
from unicodedata import normalize

import numpy as np

from namesakes.intake.charsets import Source
from namesakes.intake.markup import resolve_entities
from namesakes.names.views import Views

_KNOWN_BY = 8  # letters, or fewer and the space after them
_ENTITY = re.compile(rb"&(?!nbsp;|amp;|quot;|[lg]t;)#?\w+;?")  # less the commonest, which are no letters
_ESCAPE = 27  # begins a colour code, whose last letter is not shown
_JOINT = 0  # stands for what a word may go on after: a tag, an entity, a control or a character beyond ASCII
_JOINTS = bytes([*b"<&", *range(9), *range(14, 32), *range(127, 256)])
_SPACE, _STRANGER = b" #"  # the second stands for a letter that no surname has


class Glance:
    def __init__(self, surnames: Collection[str]) -> None:
        """Each surname is one folded word in ASCII."""
        self._surnames = {f"{surname} "[:_KNOWN_BY].encode() for surname in surnames}
        letters = b"".join(self._surnames)
        kinds = bytearray(_JOINT if byte in _JOINTS else _SPACE for byte in range(256))
        for letter in ascii_letters.encode():
            kinds[letter] = letter | 32 if letter | 32 in letters else _STRANGER
        self._kinds = bytes(kinds)

    def may_spell(self, source: Source) -> bool:
        """`source` is HTML or plain text."""
        others = _beyond_ascii(source)
        if _ESCAPE in source.data or chr(_ESCAPE) in others:
            return True
        folded = Views(normalize("NFC", others)).spaced.text.encode()
        kinds = np.frombuffer(b" " * _KNOWN_BY + source.data.translate(self._kinds), np.uint8)
        words = (kinds | _SPACE).tobytes() + folded

        # The letters before each joint, and the space that the joint has become.
        ends = ((kinds[_KNOWN_BY:] == _JOINT) & (kinds[_KNOWN_BY - 1 : -1] > _STRANGER)).nonzero()[0]
        windows = np.ndarray(len(source.data), f"V{_KNOWN_BY + 1}", words, strides=(1,))[ends]
        inner = b"|".join([*windows.tolist(), folded.replace(b" ", b" | "), b""])
        return any(_joins(surname, inner, words) for surname in self._surnames)


def _beyond_ascii(source: Source) -> str:
    """What the entities and the other characters stand for, parted by spaces."""
    entities = resolve_entities(b" ".join(set(_ENTITY.findall(source.data))))
    if source.data.isascii():
        return entities
    data = np.frombuffer(source.data, np.uint8)
    return " ".join([entities, *set(Source(data[data > 127].tobytes(), source.charset).text)])


def _joins(letters: bytes, inner: bytes, words: bytes) -> bool:
    """Whether some of the words that `inner` marks with `|`, and then any word, make up the letters."""
    starts = {0}
    for start in range(len(letters)):
        if start in starts:
            if b" " + letters[start:] in words:
                return True
            starts.update(
                end for end in range(start + 1, len(letters)) if b" %b |" % letters[start:end] in inner
            )
    return False
