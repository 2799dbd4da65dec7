"""A page or text that was saved as a file, as a native message."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import frostwork

from namesakes.intake import bodies, limits
from namesakes.intake.charsets import page_source
from namesakes.intake.message import clean, encode_native
from namesakes.intake.streams import Entry, suffix

TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "text/html"),
    **dict.fromkeys((".md", ".markdown"), "text/markdown"),
    ".txt": "text/plain",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# As browsers write it, and as SingleFile does.
_MARK = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+?)(?:\s|-->)"
)
_CANONICAL = "link[rel=canonical i]::attr(href)"
_TOP = 1 << 18


def read_saved(path: Path, stream: IO[bytes]) -> Iterator[Entry]:
    content_type = TYPES.get(suffix(path))
    url = path.resolve().as_uri()
    body = stream.read(bodies.HEAD)
    if not bodies.is_binary(body, content_type):
        body += stream.read(limits.BODY_BYTES)
        if len(body) > limits.BODY_BYTES:
            yield 1, encode_native(url=url), limits.too_large("the file", limits.BODY_BYTES)
            return
        url = _own_url(page_source(body[:_TOP]).text) or url
    yield 1, encode_native(url=url, headers={"content-type": content_type}, html_base64=body), None


def _own_url(html: str) -> str | None:
    if mark := _MARK.search(html):
        return clean(mark[1])
    links = (clean(link).strip() for link in frostwork.extract(html, [_CANONICAL])[0])
    return next((link for link in links if re.match(r"(?i)https?://\w", link)), None)
