"""Read a topic's messages as Records."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from namesakes.errors import Outage
from namesakes.records import Origin, Record
from namesakes_services.kafka.admin import open_admin
from namesakes_services.kafka.connection import client_options, kafka_errors
from namesakes_services.kafka.settings import KafkaSettings

_EPOCH = datetime.fromtimestamp(0, UTC)
_LAST_MS = 253_402_300_799_000  # the end of the year 9999
_PATIENCE = 60  # empty fetches, of a second each, after which `read_topic` gives up


def new_consumer(settings: KafkaSettings, **options: Any) -> AIOKafkaConsumer:
    """A consumer that starts at the beginning, commits nothing unasked and skips aborted transactions."""
    return AIOKafkaConsumer(
        **client_options(settings),
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        **options,
    )


async def fetch(consumer: AIOKafkaConsumer, max_count: int, max_bytes: int) -> list[ConsumerRecord]:
    """Wait up to a second for one message, then take what has arrived, until either limit is reached.

    Messages are taken singly because Kafka's own limits count compressed bytes. Once the first is
    taken, nothing here yields to the event loop.
    """
    messages: list[ConsumerRecord] = []
    while len(messages) < max_count and max_bytes > 0:
        found = await consumer.getmany(timeout_ms=0 if messages else 1000, max_records=1)
        if not found:
            break
        ((message,),) = found.values()
        messages.append(message)
        max_bytes -= len(message.value or b"")
    return messages


def as_record(topic: str, partition: int, offset: int, value: bytes | None, timestamp_ms: int) -> Record:
    """A time that is missing or in the wrong unit becomes 1970, so that it outranks no other version."""
    stamp = _EPOCH + timedelta(milliseconds=timestamp_ms if 0 <= timestamp_ms <= _LAST_MS else 0)
    return Record(Origin(f"{topic}/{partition}", offset), value or b"", stamp)


def read_topic(settings: KafkaSettings) -> Iterator[Record]:
    """What the input topic holds now, from its beginning. This joins no group and commits nothing."""
    with asyncio.Runner() as runner:
        batches = _batches(settings)

        async def following() -> list[ConsumerRecord] | None:
            return await anext(batches, None)

        try:
            while (batch := runner.run(following())) is not None:
                for m in batch:
                    yield as_record(m.topic, m.partition, m.offset, m.value, m.timestamp)
        finally:
            runner.get_loop().run_until_complete(batches.aclose())


async def _batches(settings: KafkaSettings) -> AsyncGenerator[list[ConsumerRecord]]:
    topic = settings.input_topic
    async with open_admin(settings) as admin:
        unread = [TopicPartition(topic, partition) for partition in await admin.require(topic)]
    with kafka_errors():
        async with new_consumer(settings) as consumer:
            consumer.assign(unread)
            ends = await consumer.end_offsets(unread)
            silences = 0
            while unread := [tp for tp in unread if await consumer.position(tp) < ends[tp]]:
                consumer.pause(*ends.keys() - unread)
                messages = await fetch(consumer, 512, 8 << 20)
                silences = 0 if messages else silences + 1
                if silences > _PATIENCE:
                    raise Outage(f"Kafka stopped answering before the end of {topic}.")
                yield [m for m in messages if m.offset < ends[topic, m.partition]]
