"""The blocks of plain text and of Markdown."""

import re
from html import unescape
from itertools import pairwise

BREAK = "\f"  # parts blocks until white space is folded

_ITEM = re.compile(r"(?:[-*+•|>]|\d{1,3}[.)])\s|[\w-]{1,20}:\s")
_COLUMNS = re.compile(r"[^\s.?!:\"'](?: {3}|\t)")
_TWO_LOWER_WORDS = re.compile(r" [a-zß-ÿа-яα-ω].*? [a-zß-ÿа-яα-ω]")
_PIECE = re.compile(r"(?s).{1,1000000}[^\n\r]*+\r?\n?")  # whole lines, and few enough to hold as a list
_SHORT = 30  # characters in a line that no wrapping has ended
_WIDTHS = range(45, 133)  # the columns at which text is wrapped

_TARGET = r"\((?:[^()\n]++|\([^()\n]*+\))*+\)"
_MARKDOWN = [
    (r"\r\n?", "\n"),
    (r"\xa0", " "),
    (r"(?m)^ {0,3}(?:\[[^\]\n]++\]: *+\S++(?: ++[\"'(].*)?|(?:```|~~~).*|[-=*_|: ]{3,}+)$", ""),
    (rf"!\[[^\[\]]*+\]{_TARGET}", ""),
    (rf"\[((?:[^\[\]\\]++|\\.|\[[^\[\]]*+\]){{0,50}}+)\](?:{_TARGET}|\[[^\[\]]*+\])", r"\1"),
    (r"(?m)^[ >]*+#{1,6} (.*)", r"\n\1\n"),
    (r"(?m)^[ \t>]*+[-*+] |^ *+>[ >]*+$|(?<!\\)\||<br ?/?>|\\$", "\n\n"),
    (r"(?m)^ *+>[ >]*+|<https?://[^<>\s]*+>|</?[a-z]++(?: [^<>]*+)?/?>", ""),
    (r"(?<!\\)(?:[*`]++|~~|(?<!\w)_++|(?<!_)_++(?!\w))", ""),
    (r"\\([!-/:-@\[-`{-~])", r"\1"),
]


def unwrap(text: str) -> str:
    """Join the lines that only wrapping has parted, and put BREAK between the others."""
    return BREAK.join(map(_unwrap, _PIECE.findall(text)))


def _unwrap(text: str) -> str:
    lines = list(map(str.rstrip, text.splitlines()))
    lengths = sorted(filter(None, map(len, lines)))
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    parts = lines[:1]
    for line, following in pairwise(lines):
        wraps = len(line) > _SHORT and following and _wraps(line, following, width)
        parts += (" " if wraps else BREAK, following)
    return "".join(parts)


def _wraps(line: str, following: str, width: int) -> bool:
    words, next_words = line.lstrip(), following.lstrip()
    goes_on = next_words[0].islower() and " " in words
    if not goes_on and not (
        width in _WIDTHS
        and len(line) + len(next_words.partition(" ")[0]) >= width * 0.8  # the next word had no room
        and len(following) - len(next_words) <= len(line) - len(words)  # an indent starts a paragraph
        and not (following[0].isspace() and line[-1] in ".?!\"'")
        and _TWO_LOWER_WORDS.search(words)  # prose, not a roster
    ):
        return False
    return not (_ITEM.match(next_words) or (("   " in words or "\t" in words) and _COLUMNS.search(words)))


def strip_markdown(text: str) -> str:
    """Drop link targets, images and marks. Headings, items and cells become paragraphs."""
    for pattern, replacement in _MARKDOWN:
        text = re.sub(pattern, replacement, text)
    return unescape(re.sub(r"&#\d{9,}", "", text))  # int() refuses thousands of digits
