"""A page's text as surnames are searched in it, folded whole in NumPy."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from namesakes.names.folding import fold, is_letter, is_unspaced
from namesakes.names.name import Name

STRETCH, _MARGIN = 500_000, 1_000  # characters
_UNKNOWN, _IRREGULAR = 0, 1
_ASCII = {point: chr(point).lower() if chr(point).isalpha() else " " for point in range(128)}
_HUMP = re.compile(r"\b([A-Z][a-z]{1,2})([A-Z]\w+)")  # as in "DeNiro"


class View:
    """A text with each character replaced by `rule`, between two spaces, and the way back to its offsets."""

    def __init__(self, text: str, offset: int, rule: Callable[[str], str]) -> None:
        self._rule = rule
        self._shift = offset - 1
        self._origins: NDArray[np.int32] | None = None
        padded = f" {text} "
        if text.isascii() and rule is _spaced:
            self.text = padded.translate(_ASCII)
            return
        points = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), np.uint32)
        table, widths = _tables(rule)
        mapped = table.take(points, mode="clip")
        if mapped.min() == _UNKNOWN:
            for point in set(points[mapped == _UNKNOWN].tolist()):
                image = rule(chr(point))
                widths[point] = len(image)
                table[point] = ord(image) if len(image) == 1 else _IRREGULAR
            mapped = table.take(points, mode="clip")
        if mapped.min() == _IRREGULAR:  # ß has become two letters, or a loose accent none
            counts = widths.take(points)
            self._origins = np.repeat(np.arange(len(points), dtype=np.int32), counts)
            mapped = np.repeat(mapped, counts)
            images = "".join(rule(padded[at]) for at in np.flatnonzero(counts > 1).tolist())
            mapped[mapped == _IRREGULAR] = np.frombuffer(images.encode("utf-32-le"), np.uint32)
        self.text = str(mapped.data, "utf-32-le")

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where the letters from `start` to `end` of the view stand in the text."""
        if self._origins is None:
            return start + self._shift, end + self._shift
        stop = self._origins[end] if self._rule is _spaced else self._origins[end - 1] + 1  # with its accents
        return int(self._origins[start]) + self._shift, int(stop) + self._shift


class Views:
    """The two views of a stretch of a text and its margins, each made when it is first needed."""

    def __init__(self, text: str, start: int = 0, end: int = sys.maxsize) -> None:
        self.own = range(start, end)  # a surname that starts in a margin is left to the next stretch
        self._offset = max(0, start - _MARGIN)
        self._text = text[self._offset : end + _MARGIN]

    @cached_property
    def spaced(self) -> View:
        """Folded letters of the scripts that part their words, and a space for anything else."""
        return View(self._text, self._offset, _spaced)

    @cached_property
    def unspaced(self) -> View:
        """Letters of the other scripts, without the spaces and dots that may stand inside a name."""
        return View(self._text, self._offset, _unspaced)


def stretches(text: str) -> Iterator[Views]:
    """Folding and sifting take some thirty bytes a character, so a long text is done in stretches."""
    return (Views(text, start, start + STRETCH) for start in range(0, len(text), STRETCH))


def surname_spellings(name: Name) -> set[str]:
    """What the family name may look like in its view: "o brien" or "obrien", between spaces."""
    if is_unspaced(name.key):
        return {name.family}
    family = name.family
    spellings = {family, family.replace(" ", ""), family.replace(" ", "", 1), family.replace("st ", "st  ")}
    spellings.add(name.stem)
    spellings.update(
        fold(f"{head} {tail}") for head, tail in _HUMP.findall(name.spelling) if fold(head + tail) == family
    )
    return {f" {spelling} " for spelling in spellings}


def _spaced(character: str) -> str:
    return fold(character) if is_letter(character) else " "


def _unspaced(character: str) -> str:
    if character in " \n\u3000·・•‧＝":
        return ""
    return fold(character) if is_unspaced(character) else " "


@cache
def _tables(rule: Callable[[str], str]) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Each character's image and its length, filled in as characters are met."""
    return np.zeros(0x110000, np.uint32), np.zeros(0x110000, np.uint8)
