"""Bytes into text, by the rules of browsers."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from frostwork import encoding
from w3lib.encoding import http_content_type_encoding

UTF_8 = "UTF-8"
_SAMPLE = 1 << 14
_ONE_BYTE = ("windows-", "ISO-8859-", "KOI8-")


class Source(NamedTuple):
    """Bytes in which ASCII stands for itself, so that a page can be parsed with only its text decoded."""

    data: bytes
    charset: str = UTF_8

    @property
    def text(self) -> str:
        return encoding.decode(self.data, self.charset)


def text_source(data: bytes, label: str | None = None, url: str | None = None) -> Source:
    """In the charset of the byte order mark, else of the label, else that the bytes look like."""
    if data.isascii() and 0 not in data and 27 not in data:  # those would be UTF-16 and ISO-2022
        return Source(data)
    name, start = encoding.bom_encoding(data) or (label and encoding.resolve_label(label), 0)
    source = Source(data[start:], name or encoding.autodetect_encoding(_sample(data), url=url))
    return source if source.charset.startswith((UTF_8, *_ONE_BYTE)) else Source(source.text.encode())


def page_source(data: bytes, content_type: str | None = None, url: str | None = None) -> Source:
    """With the header's charset as the label, else the page's own."""
    label = http_content_type_encoding(content_type) or encoding.declared_encoding(data)
    return text_source(data, label, url)


def _sample(data: bytes) -> bytes:
    """The detector is slow and learns nothing from ASCII, so it is given only the other words."""
    if data.isascii():
        return data
    lines = b" ".join(_not_ascii(data.split(b"\n")))
    return b" ".join(islice(_not_ascii(lines.split(b" ")), _SAMPLE)) + b"\n"


def _not_ascii(parts: Iterable[bytes]) -> Iterator[bytes]:
    return filterfalse(bytes.isascii, parts)
