"""A page's text under one name: what is stored, and all that a method may look at."""

import threading
from typing import Self

import zstandard
from msgspec import Struct, msgpack
from xxhash import xxh3_128_digest

from namesakes.names.mentions import Mention

_SNIPPET = 300
_WORD = 30  # characters: some scripts have no spaces, so look no further for one


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(1)  # making one costs more than a short page does


_THREAD = _PerThread()


class Document(Struct, frozen=True, array_like=True):
    name: str
    url: str
    text: str  # the title, the message's snippet, the description and the body, parted by blank lines
    snippet_at: int
    description_at: int
    body_at: int
    mentions: list[Mention]

    @property
    def body(self) -> str:
        return self.text[self.body_at :]

    def snippet(self) -> str:
        """About 300 characters around the first mention in the body, or else the message's snippet."""
        first = next((m for m in self.mentions if m.spells and m.start >= self.body_at), None)
        if first is None:
            return self.text[self.snippet_at : self.description_at].strip()
        start = max(self.body_at, first.start - _SNIPPET // 3)
        start, end = whole_words(self.text, start, start + _SNIPPET, first.start, first.end)
        return self.text[start:end].strip().replace("\n", " ")

    def pack(self) -> tuple[bytes, bytes]:
        """As it is stored, and a digest that does not depend on the compressor's release."""
        content = msgpack.encode(self)
        packed = _THREAD.compressor.compress(content)
        return bytes(memoryview(packed)), xxh3_128_digest(content)  # its own buffer has the size of the text

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return msgpack.decode(zstandard.decompress(packed), type=cls)


def whole_words(text: str, start: int, end: int, keep_start: int, keep_end: int) -> tuple[int, int]:
    """Narrow a span to white space, where there is some near its edges and outside the part to keep."""
    if start > 0 and not text[start - 1].isspace():
        near = min(keep_start, start + _WORD)
        start += max(0, text[start:near].replace("\n", " ").find(" "))
    if end < len(text):
        near = max(keep_end, end - _WORD)
        space = text[near : end + 1].replace("\n", " ").rfind(" ")
        end = near + space if space >= 0 else end
    return start, end
