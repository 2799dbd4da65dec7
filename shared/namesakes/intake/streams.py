"""A file's bytes, decompressed."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from namesakes.errors import NamesakesError, Rejected

STDIN = Path("-")
COMPRESSED = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
CHUNK = 1 << 16

# What a reader gives: a position, JSON, and the fault if it could not take the record whole.
Entry = tuple[int, bytes, Rejected | None]


class _Source(io.RawIOBase):
    """Gives a stream's bytes as they come, with a look at its start, and says how many were taken."""

    def __init__(self, read: Callable[[int], bytes], advance: Callable[[int], None]) -> None:
        self._read = read
        self._advance = advance
        self._ahead = b""
        self._taken = 0
        self._fault: Rejected | None = None

    def look(self, enough: Callable[[bytes], bool]) -> bytes:
        try:
            while not enough(self._ahead) and (more := self._next(CHUNK)):
                self._ahead += more
        except Rejected:
            pass  # it is raised again when the reader gets that far
        return self._ahead

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._taken

    def readinto(self, buffer: Any) -> int:
        ahead = self._ahead or self._next(len(buffer))
        data, self._ahead = ahead[: len(buffer)], ahead[len(buffer) :]
        self._taken += len(data)
        buffer[: len(data)] = data
        self._advance(len(data))
        return len(data)

    def _next(self, size: int) -> bytes:
        if self._fault:
            raise self._fault
        try:
            return self._read(size)
        except NamesakesError:
            raise
        except Exception as error:  # each decompressor has errors of its own
            self._fault = error if isinstance(error, Rejected) else damaged(error)
            raise self._fault from None


def damaged(cause: object) -> Rejected:
    return Rejected("damaged file", f"it is cut short or corrupt from here on ({cause})")


def unheeded(count: int) -> None:
    """The `advance` of a caller that shows no progress."""


@contextmanager
def open_stream(path: Path, advance: Callable[[int], None] = unheeded) -> Iterator[tuple[bytes, IO[bytes]]]:
    """The start of a file, and the whole of it as a stream. Reading past damage raises Rejected."""
    try:
        opened = nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb")
    except OSError as error:
        raise NamesakesError(f"Cannot read {path}: {error.strerror}.") from None
    with opened as file:
        source = counted = _Source(file.read1, advance)  # type: ignore[union-attr]
        if read := _decompressor(source.look(lambda head: len(head) >= 10), source):
            source = _Source(read, unheeded)
        # Two lines are enough to tell the format, so a slow pipe is not kept waiting.
        head = source.look(lambda head: len(head) >= CHUNK or head.strip().count(b"\n") > 1)
        yield head, io.BufferedReader(source, CHUNK * 4)
        if path != STDIN and file.seekable():
            advance(max(path.stat().st_size - counted.tell(), 0))  # what the reader had no need of


def recoded(stream: IO[bytes], charset: str) -> IO[bytes]:
    """The stream's text in UTF-8."""
    texts = codecs.iterdecode(iter(lambda: stream.read(CHUNK), b""), charset, "replace")
    return io.BufferedReader(_Source(lambda _: next(texts, "").encode(), unheeded))


def _decompressor(head: bytes, source: Any) -> Callable[[int], bytes] | None:
    if head.startswith(b"\x1f\x8b"):
        from isal import igzip

        return igzip.IGzipFile(fileobj=source).read1  # type: ignore[no-untyped-call]
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        import bz2

        return bz2.BZ2File(source).read1
    if head.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.LZMAFile(source).read1
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        from fastwarc.stream_io import ZstdReader  # unlike zstandard's reader, it reports a file cut short

        return ZstdReader(source).read
    return None


def suffix(path: Path) -> str:
    """The extension that tells the format, behind any that tells the compression."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSED else path).suffix.lower()
