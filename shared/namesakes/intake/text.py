"""The text that a reader sees on a page."""

import re
from unicodedata import normalize

import numpy as np

from namesakes.intake import bodies
from namesakes.intake.charsets import decode_page
from namesakes.intake.markup import read_html
from namesakes.intake.plain import BREAK, strip_markdown, unwrap
from namesakes.intake.urls import host
from namesakes.records import Page, PageText

_TAG = re.compile(r"<(?:/[a-z]|!--|(?:br|p|hr|div|a|img|meta|title|li|td|body|script|frameset)[\s/>])", re.I)
_ENTITY = re.compile(r"&#?\w{2,8};")
_SPACES = "\x85\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_UNSEEN = "\x80-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_ODD = re.compile(f"[{_SPACES}{_UNSEEN}]")
_FOLD = bytes.maketrans(b"\t\n\v\r" + BREAK.encode(), b"    \n")
_CONTROLS = bytes([*range(9), *range(14, 32), 127])


def page_text(page: Page) -> PageText:
    """All that a browser shows. Raises Rejected if the HTML is over a limit."""
    kind = (page.content_type or "").lower()
    source = page.html or page.text
    if isinstance(source, bytes):
        domain = host(page.url).rpartition(".")[2]  # a country's domain hints at an undeclared charset
        source = decode_page(source, kind, f"http://x.{domain}/" if domain.isalpha() else None)
    title = description = ""
    if kind.startswith("text/markdown"):
        body = unwrap(strip_markdown(source))
    elif page.html and _is_html(source, kind):
        title, description, body = read_html(source.encode())
    else:
        body = unwrap(source)
    return PageText(_line(page.title) or _line(title), _line(page.snippet), _line(description), _blocks(body))


def _is_html(source: str, kind: str) -> bool:
    """Crawlers keep a text file as they keep a page, and its lines would be lost in the parser."""
    if kind.startswith("text/plain"):
        return bodies.is_document(source)
    return bool(_TAG.search(source) or _ENTITY.search(source)) or source.lstrip().startswith("<")


def _line(text: str) -> str:
    return normalize("NFC", " ".join(_visible(text).decode().split()))


def _blocks(text: str) -> str:
    """Fold each run of white space into a newline if it holds a BREAK, else into a space."""
    data = np.frombuffer(b"\n" + _visible(text) + b"\n", np.uint8)
    data = data[1:][(data[1:] != 32) | (data[:-1] > 32)]  # a run is now at most a space, then newlines
    data = data[:-1][(data[:-1] > 32) | (data[1:] != 10)]
    return normalize("NFC", data.tobytes().strip().decode())


def _visible(text: str) -> bytes:
    if not text.isascii():
        text = _ODD.sub(lambda odd: " " if odd[0].isspace() else "", text.replace("\xa0", " "))
    return text.encode().translate(_FOLD, _CONTROLS)
