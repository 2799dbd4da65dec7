"""The text that a reader sees on a page."""

import re
from unicodedata import is_normalized, normalize

import numpy as np

from namesakes.intake import bodies
from namesakes.intake.charsets import Source, page_source
from namesakes.intake.markup import read_html
from namesakes.intake.plain import BREAK, strip_markdown, unwrap
from namesakes.intake.urls import host
from namesakes.records import Page, PageText

_TAG = re.compile(rb"<(?:/[a-z]|!--|(?:br|p|hr|div|a|img|meta|title|li|td|body|script|frameset)[\s/>])", re.I)
_ENTITY = re.compile(rb"&#?\w{2,8};")
# Colour codes, C1 controls, soft hyphens, direction marks, and wide and zero-width spaces, in UTF-8.
# They are grouped by their first byte, which is far quicker to look for than a class of characters.
_ODD = (
    (0x1B, re.compile(rb"\x1b\[[0-9;]*m")),
    (0xC2, re.compile(rb"\xc2[\x80-\xa0\xad]")),
    (0xE2, re.compile(rb"\xe2(?:\x80[\x80-\x8b\x8e\x8f\xa8-\xaf]|\x81[\x9f\xa0\xa6-\xa9])")),
    (0xE3, re.compile(rb"\xe3\x80\x80")),
    (0xEF, re.compile(rb"\xef\xbb\xbf")),
)
_MARKS = re.compile(r"[^\w\0-\x7f]{30}")
_FOLD = bytes.maketrans(b"\t\n\v\r" + BREAK.encode(), b"    \n")
_CONTROLS = bytes([*range(9), *range(14, 32), 127])


def page_text(page: Page) -> PageText:
    """All that a browser shows. Raises Rejected if the HTML is over a limit."""
    kind = (page.content_type or "").lower()
    source = source_of(page)
    title = description = ""
    if is_markdown(page):
        body = unwrap(strip_markdown(source.text))
    elif page.html and _is_html(source.data, kind):
        title, description, body = read_html(*source)
    else:
        body = unwrap(source.text)
    return PageText(
        _line(page.title) or _line(title), _line(page.snippet), _line(description), body and _blocks(body)
    )


def source_of(page: Page) -> Source:
    """The body, with its markup."""
    source = page.html or page.text
    if isinstance(source, str):
        return Source(source.encode())
    domain = host(page.url).rpartition(".")[2]  # a country's domain hints at an undeclared charset
    return page_source(source, page.content_type, f"http://x.{domain}/" if domain.isalpha() else None)


def is_markdown(page: Page) -> bool:
    return (page.content_type or "").lower().startswith("text/markdown")


def _is_html(source: bytes, kind: str) -> bool:
    """Crawlers keep a text file as they keep a page, and its lines would be lost in the parser."""
    if kind.startswith("text/plain"):
        return bodies.is_document(source)
    return bool(_TAG.search(source) or _ENTITY.search(source)) or source.lstrip().startswith(b"<")


def _line(text: str) -> str:
    return text and _composed(" ".join(_visible(text).decode().split()))


def _blocks(text: str) -> str:
    """Fold each run of white space into a newline if it holds a BREAK, else into a space."""
    data = np.frombuffer(b"\n" + _visible(text) + b"\n", np.uint8)
    data = data[1:][(data[1:] != 32) | (data[:-1] > 32)]  # a run is now at most a space, then newlines
    data = data[:-1][(data[:-1] > 32) | (data[1:] != 10)]
    return _composed(data.tobytes().strip().decode())


def _composed(text: str) -> str:
    """Sorting a run of accents takes quadratic time, so long runs are parted as in Unicode's annex 15."""
    return text if is_normalized("NFC", text) else normalize("NFC", _MARKS.sub("\\g<0>\u034f", text))


def _visible(text: str) -> bytes:
    data = text.replace("\xa0", " ").encode()
    for first, pattern in _ODD:
        if first in data:
            data = pattern.sub(lambda odd: b" " if odd[0].decode().isspace() else b"", data)
    return data.translate(_FOLD, _CONTROLS)
