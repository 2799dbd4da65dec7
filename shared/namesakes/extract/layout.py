"""How each unit stands on its page, which is what content relevance is judged by."""

import numpy as np

from namesakes.extract.document import Document
from namesakes.messages import Layout
from namesakes.text.spans import Spans
from namesakes.text.tokens import UPPER, Tokens

MARKS = ("title", "metadata", "heading", "capital", "phrase")
NAME = 0  # the hash of the unit that stands for the name itself

_HEADING = 60  # characters: the stored text has no tags, so a short block stands in for a heading


def layout_of(document: Document, tokens: Tokens, units: Spans) -> Layout:
    starts = tokens.starts[units.firsts]
    blocks = np.cumsum([0, *(len(block) + 1 for block in document.text.split("\n"))])
    in_body = starts >= document.body_at
    marks = [
        starts < document.snippet_at,
        (starts >= document.snippet_at) & ~in_body,
        (np.diff(blocks)[blocks.searchsorted(starts, "right") - 1] <= _HEADING) & in_body,
        tokens.kinds[units.firsts] == UPPER,
        units.ends - units.firsts > 1,
    ]
    places = (256 * starts // len(document.text)).astype(np.uint8)
    return Layout(places, np.packbits(marks, axis=0, bitorder="little")[0])
