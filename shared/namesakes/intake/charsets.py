"""Bytes into text, by the rules of browsers."""

import re

from frostwork import encoding

# The detector is slow, and scores only the words that are not ASCII. So it is given just those.
_FOREIGN = re.compile(rb"[\x80-\xff][^\n<]{0,200}")
_SAMPLE = 1 << 14


def decode_text(data: bytes, label: str | None = None) -> str:
    """Decode by the byte order mark, else by the label, else by what the bytes look like."""
    name, start = encoding.bom_encoding(data) or (label, 0)
    return encoding.decode(data[start:], name or encoding.autodetect_encoding(data))
