"""The pages in WARC and WET files, as native messages."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from fastwarc import stream_io
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from namesakes.errors import Rejected
from namesakes.intake import bodies, limits
from namesakes.intake.message import encode_native
from namesakes.intake.streams import Entry, damaged

_PAGES = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]{0,200})?\r?\n")
_DECODERS: dict[str, Callable[[Any], Any]] = {
    "gzip": stream_io.GzipReader,
    "deflate": partial(stream_io.GzipReader, zlib=True),
    "br": stream_io.BrotliReader,
    "zstd": stream_io.ZstdReader,
}


def read_warc(stream: IO[bytes]) -> Iterator[Entry]:
    """Requests, revisits, DNS answers and the crawler's own notes are no pages, and are passed over."""
    number = 0
    try:
        for number, record in enumerate(ArchiveIterator(stream, parse_http=False, stream_detect=False), 1):
            if "WARC-Type" not in record.headers or "Content-Length" not in record.headers:
                raise damaged("a record lacks its type or length")
            url = (record.headers.get("WARC-Target-URI") or "").strip("<> ")
            if record.record_type in _PAGES and not url.startswith(("dns:", "metadata:", "urn:")):
                try:
                    yield number, _message(record, url), None
                except Rejected as fault:
                    yield number, encode_native(url=url), fault
            elif (record.content_length or 0) > record.consume():
                raise damaged("a record ends early")
    except (OSError, ValueError) as error:
        raise damaged(error) from None
    if not number:
        raise damaged("no record could be read")


def _message(record: WarcRecord, url: str) -> bytes:
    content_type, status, headers = record.headers.get("Content-Type"), None, None
    if record.is_http:
        try:
            record.parse_http(auto_decode="none", max_header_len=limits.MB)
        except (OSError, ValueError) as error:
            raise Rejected("bad HTTP response", str(error)) from None
        headers = record.http_headers
        content_type, status = headers.get("Content-Type"), headers.status_code
    elif record.record_type == WarcRecordType.conversion and "charset" not in (content_type or ""):
        content_type = f"{content_type or 'text/plain'}; charset=utf-8"
    length = record.content_length
    body = record.reader.read(min(length, limits.BODY_BYTES + 1))
    if len(body) < min(length, limits.BODY_BYTES):
        raise damaged("a record ends early")
    if headers is not None and length <= limits.BODY_BYTES:
        if "chunked" in (headers.get("Transfer-Encoding") or "").lower():
            body = _join_chunks(body)
        body = _decompress(body, (headers.get("Content-Encoding") or "").strip().lower())
    if bodies.is_binary(body, content_type):
        body = body[: bodies.HEAD]  # enough to be skipped as what it is
    if len(body) > limits.BODY_BYTES:
        raise limits.too_large("the body", limits.BODY_BYTES)
    return encode_native(
        url=url,
        fetched_at=record.headers.get("WARC-Date"),
        status=status,
        headers={"content-type": content_type},
        html_base64=body,
    )


def _join_chunks(body: bytes) -> bytes:
    """Some crawlers store the body joined, and keep the header."""
    joined, at = bytearray(), 0
    while chunk := _CHUNK.match(body, at):
        at = chunk.end() + int(chunk[1], 16)
        if at == chunk.end():
            return bytes(joined)
        joined += body[chunk.end() : at]
    return bytes(joined) + body[at:]


def _decompress(body: bytes, coding: str) -> bytes:
    """Some crawlers store the body decompressed, and keep the header. A cut one gives its start."""
    coding = "gzip" if body.startswith(b"\x1f\x8b") else coding
    if coding not in _DECODERS:
        return body
    plain = bytearray()
    try:
        reader = _DECODERS[coding](io.BytesIO(body))
        while len(plain) <= limits.BODY_BYTES and (more := reader.read(4096)):
            plain += more
    except (OSError, ValueError):
        if not plain and bodies.is_binary(body):
            raise Rejected("bad HTTP response", f"the body is not valid {coding}") from None
    return bytes(plain) or body
