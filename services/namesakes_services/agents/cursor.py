"""What a worker has fetched and not yet finished, from which follows the offset that is safe to commit."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition, errors

from namesakes_services.kafka.reading import fetch

# A worker holds no more than this, and one message more, however long the backlog.
MAX_HELD = 512
MAX_HELD_BYTES = 16 << 20


class Cursor:
    """Every message below `safe_offsets` was acknowledged, whatever happened to it after it was fetched.

    All methods run on the consumer's event loop.
    """

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer
        self._assignment: Any = None
        self._sizes: dict[TopicPartition, dict[int, int]] = defaultdict(dict)
        self._released = asyncio.Event()
        self._committed: dict[TopicPartition, int] = {}

    async def fetch(self) -> list[ConsumerRecord]:
        """The next messages, or none after a second without any or without room for them."""
        sizes = [size for held in self._held.values() for size in held.values()]
        room, room_bytes = MAX_HELD - len(sizes), MAX_HELD_BYTES - sum(sizes)
        if room <= 0 or room_bytes <= 0:
            self._released.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._released.wait(), 1)
            return []
        messages = await fetch(self._consumer, room, room_bytes)
        for m in messages:
            self._held[TopicPartition(m.topic, m.partition)][m.offset] = len(m.value or b"")
        return messages

    async def acknowledge(self, places: Iterable[tuple[TopicPartition, int]]) -> None:
        for partition, offset in places:
            self._held[partition].pop(offset, None)
        self._released.set()

    async def rewind(self) -> None:
        """Fetch again all that is not acknowledged."""
        for partition in self._consumer.assignment():
            if held := self._held[partition]:
                self._consumer.seek(partition, min(held))
        self._held.clear()

    def safe_offsets(self) -> dict[TopicPartition, int]:
        """The consumer's own position passes the gaps of compaction, retention and transaction markers."""
        held = self._held
        positions = self._assignment.all_consumed_offsets() if self._assignment else {}
        return {partition: min([at.offset, *held[partition]]) for partition, at in positions.items()}

    async def commit(self) -> None:
        # Otherwise only a fetch reports that the group refused us, and nothing is fetched outside a group.
        self._consumer._coordinator.check_errors()
        offsets = self.safe_offsets()
        if offsets and offsets != self._committed:
            # After a rebalance the next owner repeats the work since the last commit, which is harmless.
            with suppress(errors.CommitFailedError, errors.IllegalStateError):
                await self._consumer.commit(offsets)
                self._committed = offsets

    async def lag(self) -> int:
        """How many offsets of this worker's partitions are not acknowledged."""
        ends = await self._consumer.end_offsets(list(self._consumer.assignment()))
        return sum(max(0, ends.get(partition, 0) - at) for partition, at in self.safe_offsets().items())

    @property
    def _held(self) -> dict[TopicPartition, dict[int, int]]:
        """The size at each open offset. A new assignment starts afresh from the committed offsets."""
        subscription = self._consumer._subscription.subscription  # no public call tells this without waiting
        assignment = subscription and subscription.assignment
        if assignment is not self._assignment:
            self._assignment = assignment
            self._sizes.clear()
        return self._sizes
