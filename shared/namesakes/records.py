"""What enters the pipeline: a record as it was sent, and the page read from it."""

from datetime import datetime

from msgspec import Struct

from namesakes.errors import Rejected


class Origin(Struct, frozen=True, array_like=True):
    """Where a record came from."""

    source: str  # a file's path, or "topic/partition"
    position: int  # a line, row or entry number, or an offset; it rises within a source
    edition: str = ""  # tells apart different files that have had the same path

    def __str__(self) -> str:
        return f"{self.source}:{self.position}"


class Record(Struct, frozen=True):
    """One input to a stage, not yet decoded. For the extractor, `data` is a crawler's JSON."""

    origin: Origin
    data: bytes
    stamp: datetime  # the time of entry, in UTC, which dates a page that has no date of its own
    fault: Rejected | None = None  # set by a reader that could not take the record whole

    def size(self) -> int:
        return len(self.data)


class Page(Struct, frozen=True, kw_only=True):
    """A crawled page, checked and cleaned: no string in it holds a NUL or a lone surrogate."""

    url: str  # as it was sent
    url_key: bytes  # 16 bytes: the hash of the canonical URL, which is the page's identity
    fetched_at: datetime  # in UTC
    names: tuple[str, ...] = ()
    title: str = ""
    snippet: str = ""
    html: str | bytes | None = None
    text: str = ""
    status: int | None = None
    content_type: str | None = None


class PageText(Struct, frozen=True):
    """What a reader sees on a page, in NFC. Words are parted by one space, and blocks by one newline."""

    title: str  # the message's, or else the page's own
    snippet: str  # the message's
    description: str  # the <meta> description and keywords
    body: str
