"""Where tokens stand, by line and by distance from the name.

Several pages are read as one text, since a call of NumPy costs more than one page's tokens do.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from namesakes.extract.distances import distances_to
from namesakes.extract.excerpt import Excerpt
from namesakes.text.tokens import IDEOGRAPH, LOWER, Tokens, tokenise

Places = NDArray[np.intp]

LONG_LINE = 180  # characters: a shorter line is more likely a menu, a label or an entry in a list
_MOST_TOKENS = 20_000  # of a page, so that its message fits any broker
_FARTHEST, _FARTHEST_IN_HEAD = 2500, 50  # characters; all of a title or snippet is near the name
_PROSE, _AROUND = 6, 12  # running text has six lower-case words within twelve tokens of the name


class Excerpts:
    """Each page has two parts, its head and its body. No line or distance runs from one to the next."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self._excerpts = excerpts
        self.text = "\n".join(excerpt.text for excerpt in excerpts)
        lengths = [size for e in excerpts for size in (e.body_at, len(e.text) + 1 - e.body_at)]
        self._parts = np.cumsum([0, *lengths])  # where each starts, and where one more would
        self.tokens = self._tokenise()
        self._part_tokens = self.tokens.starts.searchsorted(self._parts)
        self.page_tokens: Places = self._part_tokens[::2]

        breaks = np.frombuffer(f"\n{self.text}\n".encode("utf-32-le"), np.uint32) == ord("\n")
        self._lines: Places = breaks.nonzero()[0]
        self._line_tokens = self.tokens.starts.searchsorted(self._lines)
        self._part_lines = self._lines.searchsorted(self._parts)
        self.page_lines: Places = self._part_lines[::2]

    def token_lines(self) -> NDArray[np.uint16]:
        """Each token's line, counted from the top of its page."""
        lines = np.arange(len(self._lines) - 1) - self.page_lines[:-1].repeat(np.diff(self.page_lines))
        return lines.astype(np.uint16).repeat(np.diff(self._line_tokens))

    def line_lengths(self) -> NDArray[np.uint8]:
        lengths: NDArray[np.uint8] = np.minimum(np.diff(self._lines), LONG_LINE).astype(np.uint8)
        lengths[_in_heads(self._part_lines)] = LONG_LINE
        return lengths

    def line_mentions(self) -> NDArray[np.bool_]:
        marks = np.zeros(len(self._lines) - 1, bool)
        marks[self._line_of(self._joined([e.in_head[::2] + e.in_body[::2] for e in self._excerpts]))] = True
        return marks

    def distances(self) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
        """From each token to the nearest mention that is more than a surname, and to the nearest of any."""
        apart = np.arange(len(self._parts) - 1) * _FARTHEST
        places = self.tokens.starts + apart.repeat(np.diff(self._part_tokens))
        farthest = np.where(_in_heads(self._part_tokens), _FARTHEST_IN_HEAD, _FARTHEST)

        def to(anchors: Places) -> NDArray[np.uint16]:
            anchors = anchors + apart[self._parts.searchsorted(anchors, "right") - 1]
            return np.asarray(np.minimum(distances_to(places, anchors), farthest), np.uint16)

        named = self._joined([e.in_head + (e.named or [e.body_at]) for e in self._excerpts])
        mentioned = self._joined([e.in_head + (e.in_body or [e.body_at]) for e in self._excerpts])
        return to(named), to(mentioned)

    def in_prose(self) -> list[bool]:
        """For each page, whether a mention stands in running text."""
        tokens, mentions = self.tokens, [(e.in_body or e.in_head)[::2] for e in self._excerpts]
        running = (tokens.kinds == IDEOGRAPH) | ((tokens.kinds == LOWER) & (tokens.ends - tokens.starts > 1))
        places, starts = running.nonzero()[0], self._joined(mentions)
        at, lines = tokens.starts.searchsorted(starts), self._line_of(starts)
        firsts = np.maximum(self._line_tokens[lines], at - _AROUND)
        ends = np.minimum(self._line_tokens[lines + 1], at + 2 + _AROUND)
        prose = np.zeros(len(mentions), bool)
        pages = np.arange(len(mentions)).repeat(list(map(len, mentions)))
        prose[pages[places.searchsorted(ends) - places.searchsorted(firsts) >= _PROSE]] = True
        return list(prose.tolist())

    def _tokenise(self) -> Tokens:
        tokens = tokenise(self.text)
        if len(tokens.hashes) <= _MOST_TOKENS:
            return tokens
        firsts = tokens.starts.searchsorted(self._parts[::2])
        return tokens.where(np.arange(firsts[-1]) - firsts[:-1].repeat(np.diff(firsts)) < _MOST_TOKENS)

    def _joined(self, offsets: list[list[int]]) -> Places:
        """From each page's offsets in its excerpt, to offsets in the whole text."""
        shifts: Places = self._parts[:-1:2].repeat(list(map(len, offsets)))
        return np.fromiter(chain.from_iterable(offsets), np.intp, len(shifts)) + shifts

    def _line_of(self, offsets: Places) -> Places:
        return self._lines.searchsorted(offsets, "right") - 1


def _in_heads(edges: Places) -> NDArray[np.bool_]:
    """Given the first token or line of each part, which of them all are in a head."""
    return np.asarray(np.arange(len(edges) - 1) % 2 == 0).repeat(np.diff(edges))
