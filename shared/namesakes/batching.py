"""Bound the work that is held at once."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: Callable[[T], int], full: int, most: int) -> Iterator[list[T]]:
    """Each batch ends with the item that makes it `full` by size, or that is its `most`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= full or len(batch) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
