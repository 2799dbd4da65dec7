"""The visible text of HTML.

The parser spends most of its time on elements and on the text nodes between them, and we need neither. So
each tag that hides no text is first turned into an end tag that ends nothing: `<b id="a">` becomes
`</x·b id="a">`. The parser passes over those, so its time and memory do not grow with their depth either.
"""

import re

import frostwork
import numpy as np
from numpy.typing import NDArray

from namesakes.errors import Rejected
from namesakes.intake import limits
from namesakes.intake.plain import BREAK, unwrap

# Each `<` gives way to one of these or BREAK, which shows in the text, and then to _INERT or _KEPT.
_NOTHING, _PRE, _AFTER_PRE, _TEMPLATE = "\x01\x02\x03\x04"
_INERT = "</x\x05"
_SIGNS = _PRE + _AFTER_PRE + _INERT[-1]
_INLINE = (_NOTHING + _INERT).encode()
_KEPT = "<".rjust(len(_INERT), _NOTHING).encode()
_MARK = re.compile(f"[{_NOTHING}{_PRE}{_AFTER_PRE}{_TEMPLATE}{BREAK}]{_INERT}")
_PRE_TEXT = re.compile(f"{_PRE}([^{_PRE}{_AFTER_PRE}]*)")

_BLOCKS = """
    address article aside blockquote br button caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee menu nav
    ol optgroup option p section select summary table td text th tr ul
"""
_HIDDEN = ("script", "style", "title", "iframe", "noframes", "noembed")
_VERBATIM = ("textarea", "xmp", "plaintext")  # shown with any tags that they hold
_KEEP = 128  # added to the character that goes before a tag, if the parser must see the tag as it is
_KINDS = {
    **dict.fromkeys(_BLOCKS.split(), ord(BREAK)),
    **dict.fromkeys((*_HIDDEN, "meta"), ord(_NOTHING) + _KEEP),
    **dict.fromkeys(_VERBATIM, ord(BREAK) + _KEEP),
    "pre": ord(_PRE),
    "template": ord(_TEMPLATE),
}
# A tag is known by the first eight bytes of its name, as one number.
_NUMBERED = sorted((int.from_bytes(name.encode()[:8], "little"), kind) for name, kind in _KINDS.items())
_CODES = np.array([code for code, _ in _NUMBERED], np.uint64)
_CODE_KINDS = np.array([kind for _, kind in _NUMBERED], np.uint8)
_NAME_BYTES = bytes(byte | 32 if bytes([byte]).isalnum() or byte == 45 else 0 for byte in range(256))
_ONES, _HIGHS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)

_TEMPLATE_ELEMENT = re.compile(
    rb"<template[\s>](?:[^<]++|<(?!/?template|/script))*+</template", re.IGNORECASE
)
_FIELDS = (
    frostwork.Page()
    .field_join("body", "".join(f":not({name})" for name in _HIDDEN) + "::text", "")
    .field("title", "title::text")
    .field_all("about", "meta[name=description i]::attr(content), meta[name=keywords i]::attr(content)")
)


def read_html(html: bytes, charset: str) -> tuple[str, str, str]:
    """A page's title, description and body, in which BREAK parts the blocks. They still hold controls."""
    for sign in _SIGNS:  # a page's own control must not pass for one of ours
        html = html.replace(sign.encode(), _NOTHING.encode())
    starts, kinds = _tags(html)
    if ord(_TEMPLATE) in kinds.tobytes():
        starts, kinds = _tags(html := _TEMPLATE_ELEMENT.sub(b"<template></template", html))
    item = _FIELDS.extract(_flattened(html, starts, kinds), charset)
    fields = item.get("title") or "", " ".join(item.get_all("about")), item.value("body")
    title, description, body = (_MARK.sub("<", text) if _INERT[-1] in text else text for text in fields)
    if _PRE in body or _AFTER_PRE in body:
        body = _PRE_TEXT.sub(lambda pre: BREAK + unwrap(pre[1].replace(_NOTHING, "")), body)
        body = body.replace(_AFTER_PRE, BREAK)
    return title, description, body


def resolve_entities(text: bytes) -> str:
    """As `read_html` reads them, which is not quite as `html.unescape` does."""
    return str(_FIELDS.extract(b"<p>" + text, "utf-8").value("body"))


def _flattened(html: bytes, starts: NDArray[np.intp], kinds: NDArray[np.uint8]) -> bytes:
    if not len(starts):
        return html
    flat = bytearray(html.replace(b"<", _INLINE))
    data = np.frombuffer(flat, np.uint8)
    places = starts + np.arange(0, len(starts) * (len(_INLINE) - 1), len(_INLINE) - 1)
    data[places] = kinds % _KEEP
    after: NDArray[np.uint32] = np.ndarray(len(flat) - len(_KEPT), "<u4", flat, 1, (1,))
    after[places[kinds >= _KEEP]] = int.from_bytes(_KEPT, "little")
    return bytes(flat)


def _tags(html: bytes) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Where each `<` is, and what is to be done with it."""
    if len(html) > limits.HTML_TAGS and html.count(b"<") > limits.HTML_TAGS:
        raise Rejected("too large", f"the page is over the limit of {limits.HTML_TAGS:,} tags")
    padded = html + bytes(10)
    data = np.frombuffer(padded, np.uint8)
    starts = (data == ord("<")).nonzero()[0]
    closing = data[1:].take(starts) == ord("/")
    windows: NDArray[np.uint64] = np.ndarray(len(html) + 2, "<u8", padded, 1, (1,))
    words = np.frombuffer(windows[starts + closing].tobytes().translate(_NAME_BYTES), "<u8")
    # The lowest flag marks the first zero byte (Hacker's Delight, 6-1), where the name ends.
    zeros = (words - _ONES) & ~words & _HIGHS
    codes = words & (zeros ^ (zeros - np.uint64(1)))
    found = _CODES[:-1].searchsorted(codes)
    kinds = _CODE_KINDS.take(found)
    kinds[_CODES.take(found) != codes] = ord(_NOTHING)
    kinds[codes.astype(np.uint8) < ord("a")] += _KEEP  # no tag, as in `<!--` and `<3`
    kinds += closing & (kinds == ord(_PRE))
    return starts, kinds
