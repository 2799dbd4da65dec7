"""Publish records to the input topic."""

from collections.abc import Callable, Iterable

from namesakes.batching import batches
from namesakes.errors import Rejected
from namesakes.records import Record
from namesakes_services.kafka.admin import open_admin
from namesakes_services.kafka.publisher import Message, open_publisher
from namesakes_services.kafka.settings import KafkaSettings

_BATCH_BYTES = 8 << 20
_BATCH_COUNT = 4096


async def feed(
    settings: KafkaSettings,
    records: Iterable[Record],
    reject: Callable[[list[tuple[Record, Rejected]]], None],
) -> int:
    """Return how many records Kafka stored. Each of the others is handed to `reject`."""
    topic = settings.input_topic
    async with open_admin(settings) as admin:
        await admin.require_writable(topic)
    published = 0
    async with open_publisher(settings, topic, compression="zstd") as publisher:
        for batch in batches(records, Record.size, _BATCH_BYTES, _BATCH_COUNT):
            rejects = [(record, record.fault) for record in batch if record.fault]
            whole = [record for record in batch if not record.fault]
            messages = [
                Message(None, record.data, round(record.stamp.timestamp() * 1000)) for record in whole
            ]
            for index in await publisher.publish(messages):
                detail = f"{len(whole[index].data):,} bytes do not fit the max.message.bytes of {topic}"
                rejects.append((whole[index], Rejected("too large for the topic", detail)))
            if rejects:
                reject(rejects)
            published += len(batch) - len(rejects)
    return published
