"""The part of a document that can describe the person: its head, and the text near the name."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from namesakes.extract.document import Document, whole_words
from namesakes.names.mentions import Form, Mention

REACH = 400  # characters
_LONGEST = 60_000  # characters, so that sixteen bits can number its lines
_ADDRESS = re.compile(r"^[^/]*//[^/]*|(?:\.\w{2,5})?(?:[?#].*)?$")  # all of a URL but its path's words
_MOST_MENTIONS = 100  # in the body; a page with more has said enough by then


class Excerpt(NamedTuple):
    """Mentions are given as their starts and ends in turn."""

    text: str
    body_at: int
    in_head: list[int]
    in_body: list[int]
    named: list[int]  # those in the body that are more than a surname, if any are


def excerpt_of(document: Document) -> Excerpt:
    text, body_at = document.text, document.body_at
    if body_at == len(text):  # a search result says so little that the words of its address help
        text += _address_words(document.url)
    # A relative's name marks the place to read only when the person's own is missing.
    ours = [m for m in document.mentions if m.form is not Form.OTHER]
    in_head = [at for m in ours if m.start < body_at for at in (m.start, m.end)]
    mentions = [m for m in ours if m.start >= body_at] or [m for m in document.mentions if m.start >= body_at]
    pieces, length = [text[:body_at]], body_at
    in_body: list[int] = []
    named: list[int] = []
    for group in _passages(mentions[:_MOST_MENTIONS]) or [[]]:
        first, last = (group[0].start, group[-1].end) if group else (body_at, body_at)
        start, end = max(body_at, first - REACH), last + REACH
        start, end = whole_words(text, start, end, first, last)
        end = min(end, start + _LONGEST - length)
        for mention in group:
            if mention.end > end:
                break
            span = (mention.start - start + length, mention.end - start + length)
            in_body += span
            if mention.spells or mention.form is Form.INITIAL:
                named += span
        pieces += (text[start : max(start, end)], "\n")
        length += len(pieces[-2]) + 1
    return Excerpt("".join(pieces), body_at, in_head, in_body, named or in_body)


def story_of(document: Document, characters: int) -> str:
    """The head, and so much of the body. A third of it stands before the first mention, if there is room."""
    text, body_at = document.text, document.body_at
    ours = (m.start for m in document.mentions if m.start >= body_at and m.form is not Form.OTHER)
    start = min(next(ours, body_at) - characters // 3, len(text) - characters)
    start = max(start, body_at)
    if body_at == len(text):
        return text + _address_words(document.url)
    return text[:body_at] + text[start : start + characters]


def _address_words(url: str) -> str:
    return " ".join(unquote(_ADDRESS.sub("", url)).lower().split())


def _passages(mentions: list[Mention]) -> list[list[Mention]]:
    """Mentions are in one passage while the text within their reach overlaps."""
    passages: list[list[Mention]] = []
    for mention in mentions:
        if not passages or mention.start - passages[-1][-1].end > 2 * REACH:
            passages.append([])
        passages[-1].append(mention)
    return passages
