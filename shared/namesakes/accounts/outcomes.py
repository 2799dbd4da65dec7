"""What became of a record."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, TypeVar

from xxhash import xxh3_128

from namesakes.errors import NamesakesError, Rejected
from namesakes.records import Origin, Record

In = TypeVar("In")
Out = TypeVar("Out")

StageName = Literal["extractor", "weighter", "clusterer"]


class Reject(NamedTuple):
    stage: StageName
    record: Record
    fault: Rejected


class Outcome(NamedTuple):
    """Of one input record. It was filed, unless it was skipped or rejected."""

    origin: Origin
    id: bytes
    stamp: datetime
    skipped: str | None = None  # the reason
    reject: Reject | None = None
    gone: Sequence[tuple[bytes, datetime]] = ()  # each URL that it says is gone, and when
    fetched_at: datetime | None = None  # of its earliest page


def record_id(stage: StageName, record: Record) -> bytes:
    """The data counts too, since a recreated topic or a rewritten file uses an origin again."""
    digest = xxh3_128(repr((stage, record.origin)).encode())
    digest.update(record.data)
    return digest.digest()


def isolate(
    work: Callable[[Sequence[In]], Sequence[Out] | None], batch: Sequence[In]
) -> tuple[list[Out], list[tuple[In, Rejected]]]:
    """Do a batch's work, halving the batch until each item that raises stands alone.

    The failure of a server or of the process is no item's fault, and passes through.
    """
    try:
        return list(work(batch) or ()) if batch else [], []
    except (NamesakesError, MemoryError):
        raise
    except Exception as error:
        if len(batch) == 1:
            fault = error if isinstance(error, Rejected) else Rejected("internal error", repr(error)[:300])
            return [], [(batch[0], fault.with_traceback(None))]
    (done, failed), (more_done, more_failed) = (
        isolate(work, half) for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :])
    )
    return done + more_done, failed + more_failed
