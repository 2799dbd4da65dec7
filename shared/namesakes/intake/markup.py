"""The visible text of HTML. The parser builds no tree, so its memory does not grow with the tags."""

import re
from collections import Counter

import frostwork
import numpy as np
from numpy.typing import NDArray

from namesakes.errors import Rejected
from namesakes.intake import limits
from namesakes.intake.plain import BREAK, unwrap

Names = NDArray[np.uint64]

_NAME_BYTES = bytes(byte | 32 if bytes([byte]).isalnum() or byte == 45 else 0 for byte in range(256))
_ONES, _HIGHS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)


def _codes(names: str) -> list[int]:
    """A tag's code is the first eight bytes of its name."""
    return [int.from_bytes(name.encode()[:8], "little") for name in names.split()]


_BLOCKS = np.sort(
    np.array(
        _codes(
            "address article aside blockquote br button caption center dd details dialog dir div dl dt "
            "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li "
            "listing main marquee menu nav ol optgroup option p pre section select summary table td text "
            "textarea th tr ul"
        ),
        np.uint64,
    )
)
_VOID = set(_codes("area base br col embed hr img input link meta param source track wbr"))
_SELF_ENDING = set(_codes("dd dt li option p td th tr"))
_CONTAINERS = set(_codes("dl ol select table ul"))
_SHALLOW = 500
_PRE, _TEMPLATE = _codes("pre template")
_PRE_ELEMENT = re.compile(rb"<pre[\s>](?:[^<]++|<(?!/pre))*+", re.IGNORECASE)
_TEMPLATE_ELEMENT = re.compile(
    rb"<template[\s>](?:[^<]++|<(?!/?template|/script))*+</template", re.IGNORECASE
)
_FIELDS = (
    frostwork.Page()
    .field_join("body", ":not(script):not(style):not(title):not(iframe):not(noframes):not(noembed)::text", "")
    .field("title", "title::text")
    .field_all("about", "meta[name=description i]::attr(content), meta[name=keywords i]::attr(content)")
)


def read_html(html: bytes) -> tuple[str, str, str]:
    """The title, description and body of a page in UTF-8. In the body, BREAK parts the blocks."""
    starts, names, closing = _tags(html)
    if len(starts) > limits.HTML_DEPTH and _most_unclosed(names, closing) > _SHALLOW:
        _check_depth(names, closing)
    blocks = _BLOCKS.take(_BLOCKS.searchsorted(names), mode="clip") == names
    # HTML takes a form feed for white space, so one before each block tag changes nothing in the parse.
    marked = bytearray(html)
    np.frombuffer(marked, np.uint8)[starts[blocks]] = 0xFF  # no byte of UTF-8
    html = bytes(marked).replace(b"\xff", BREAK.encode() + b"<")
    if _TEMPLATE in names:
        html = _TEMPLATE_ELEMENT.sub(b"<template></template", html)
    if _PRE in names:
        html = _PRE_ELEMENT.sub(lambda pre: unwrap(pre[0].decode()).encode(), html)
    item = _FIELDS.extract(html, "utf-8")
    return item.get("title") or "", " ".join(item.get_all("about")), item.value("body")


def resolve_entities(text: bytes) -> str:
    """As `read_html` reads them, which is not quite as `html.unescape` does."""
    return str(_FIELDS.extract(b"<p>" + text, "utf-8").value("body"))


def _tags(html: bytes) -> tuple[NDArray[np.intp], Names, NDArray[np.bool_]]:
    """For each `<`: where it is, the code of the name after it, and whether it is `</`."""
    padded = html + bytes(10)
    data = np.frombuffer(padded, np.uint8)
    opens = data == ord("<")
    if np.count_nonzero(opens) > limits.HTML_TAGS:
        raise Rejected("too large", f"the page is over the limit of {limits.HTML_TAGS:,} tags")
    starts = opens.nonzero()[0]
    closing = data[1:][starts] == ord("/")
    windows: Names = np.ndarray(len(html) + 2, "<u8", padded, 1, (1,))
    words = np.frombuffer(windows[starts + closing].tobytes().translate(_NAME_BYTES), "<u8")
    # The lowest flag marks the first zero byte (Hacker's Delight, 6-1), where the name ends.
    zeros = (words - _ONES) & ~words & _HIGHS
    return starts, words & (zeros ^ (zeros - np.uint64(1))), closing


def _most_unclosed(names: Names, closing: NDArray[np.bool_]) -> int:
    """A quick upper bound on the open elements that need an end tag: the swing of each name's balance."""
    wanted = ~np.isin(names, np.array([0, *_VOID, *_SELF_ENDING], np.uint64))
    names, closing = names[wanted], closing[wanted]
    if not len(names):
        return 0
    order = names.argsort(kind="stable")
    balance = np.where(closing[order], -1, 1).cumsum()
    firsts = np.flatnonzero(np.diff(names[order], prepend=np.uint64(0)))
    return int((np.maximum.reduceat(balance, firsts) - np.minimum.reduceat(balance, firsts) + 1).sum())


def _check_depth(names: Names, closing: NDArray[np.bool_]) -> None:
    """The parser searches all open elements for each stray end tag, so both are bounded first."""
    stack: list[int] = []
    scopes = [Counter[int]()]  # the open elements, by the table or list that they are in
    anywhere = Counter[int]()
    searched = 0
    for name, closes in zip(names.tolist(), closing.tolist(), strict=True):
        if not name or name in _VOID:
            continue
        if anywhere[name] if closes else name in _SELF_ENDING and scopes[-1][name]:
            top = 0
            while top != name:
                top = stack.pop()
                if top in _CONTAINERS:
                    scopes.pop()
                scopes[-1][top] -= 1
                anywhere[top] -= 1
        elif closes:
            searched += len(stack)
        if not closes:
            stack.append(name)
            anywhere[name] += 1
            scopes[-1][name] += 1
            if name in _CONTAINERS:
                scopes.append(Counter())
        # The margin is for the html, body and few other elements around those that were left open.
        if len(stack) > limits.HTML_DEPTH + 50 or searched > 5 * limits.HTML_DEPTH**2:
            raise Rejected("nested too deeply", f"the HTML is over the limit of {limits.HTML_DEPTH:,} levels")
