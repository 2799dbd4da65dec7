"""The records of JSON Lines, of JSON arrays and of pretty-printed objects, each untouched."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

from namesakes.errors import Rejected
from namesakes.intake import limits
from namesakes.intake.streams import CHUNK, Entry, recoded

_SPREAD = re.compile(rb"\s*(?:\[\s*(?:\{|\]\s*\Z)|\{\s*?[\r\n]|\{[^\n]*[,\[{]\s*?\n\s*\"|\{[^\n]*?\}\r\{)")
# A string cannot hold a line break, so one that was left open ends with its line.
_STRING_REST = re.compile(rb'(?:[^"\\\n]++|\\[^\n])*+')
_TOKEN = re.compile(rb'["{}\[\],:]|[^\s"{}\[\],:]++')


def read_json(head: bytes, stream: IO[bytes]) -> Iterator[Entry]:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell redirects
        head, stream = head.decode("utf-16", "ignore").encode(), recoded(stream, "utf-16")
    if head.startswith(codecs.BOM_UTF8):
        head = head[len(stream.read(3)) :]
    return _values(stream) if _SPREAD.match(head) else _lines(stream)


def _entry(position: int, data: bytes) -> Entry:
    if len(data) > limits.RECORD_BYTES:
        return position, data[: limits.KEPT_BYTES], limits.too_large("the record", limits.RECORD_BYTES)
    return position, data, None


def _trimmed(value: bytearray) -> bytes:
    """A value past the limit has lost a part, so it must stay past the limit."""
    return bytes(value if len(value) > limits.RECORD_BYTES else value.strip())


def _lines(stream: IO[bytes]) -> Iterator[Entry]:
    number = 0
    while line := stream.readline(limits.RECORD_BYTES + 2):
        number += 1
        if data := line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n"):  # joined files keep their marks
            if len(line) > limits.RECORD_BYTES + 1:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(CHUNK)
            if not data.isspace():
                yield _entry(number, data)


def _values(stream: IO[bytes]) -> Iterator[Entry]:
    """Cut the stream where brackets balance. The brackets and commas of an outermost array are dropped."""
    number = 0
    value = bytearray()
    opened = bytearray()  # the brackets that are open in the value
    in_array = in_string = False
    previous = rest = b""
    while chunk := stream.read(CHUNK):
        chunk, rest = rest + chunk, b""
        start = at = 0
        while True:
            if in_string:
                at = _STRING_REST.match(chunk, at).end()  # type: ignore[union-attr]
                if chunk[at : at + 2] in (b"", b"\\"):
                    chunk, rest = chunk[:at], chunk[at:]
                    break
                at, in_string = at + 1, False
            if not (match := _TOKEN.search(chunk, at)):
                break
            token, at = match[0], match.end()
            outer = not opened and (token in b",]" or (token == b"[" and not in_array))
            # An object where a key should be: the value before it was cut short.
            begins = token == b"{" and (not opened or (opened.endswith(b"{") and previous != b":"))
            if outer or begins:
                if data := _trimmed(value + chunk[start : match.start()]):
                    number += 1
                    yield _entry(number, data)
                start, value, opened = at if outer else match.start(), bytearray(), bytearray()
            if outer:
                in_array = in_array if token == b"," else token == b"["
            elif token in b"{[":
                opened += token
            elif token in b"}]":
                del opened[-1:]
            if len(opened) > limits.RECORD_BYTES // 64:
                raise Rejected("nested too deeply", "the brackets never close, so the rest cannot be read")
            in_string, previous = token == b'"', token
        if len(value) <= limits.RECORD_BYTES + CHUNK:
            value += chunk[start:]
    if data := _trimmed(value + rest):
        yield _entry(number + 1, data)
    if in_array and not opened:
        raise Rejected("damaged file", "the array does not end, so the file may be cut short")
