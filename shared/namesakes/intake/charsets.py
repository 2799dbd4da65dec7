"""Bytes into text, by the rules of browsers."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

from frostwork import encoding
from w3lib.encoding import http_content_type_encoding

_SAMPLE = 1 << 14


def decode_text(data: bytes, label: str | None = None, url: str | None = None) -> str:
    """Decode by the byte order mark, else by the label, else by what the bytes look like."""
    if data.isascii() and 0 not in data and 27 not in data:  # those would be UTF-16 and ISO-2022
        return data.decode()
    name, start = encoding.bom_encoding(data) or (label, 0)
    return encoding.decode(data[start:], name or encoding.autodetect_encoding(_sample(data), url=url))


def decode_page(data: bytes, content_type: str | None, url: str | None = None) -> str:
    """As `decode_text`, with the header's charset as the label, else the page's own."""
    label = http_content_type_encoding(content_type) or encoding.declared_encoding(data)
    return decode_text(data, label, url)


def _sample(data: bytes) -> bytes:
    """The detector is slow and learns nothing from ASCII, so it is given only the other words."""
    if data.isascii():
        return data
    lines = b" ".join(_not_ascii(data.split(b"\n")))
    return b" ".join(islice(_not_ascii(lines.split(b" ")), _SAMPLE)) + b"\n"


def _not_ascii(parts: Iterable[bytes]) -> Iterator[bytes]:
    return filterfalse(bytes.isascii, parts)
