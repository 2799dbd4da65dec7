"""Write to a topic, and wait until the brokers have every message."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiokafka import AIOKafkaProducer, errors

from namesakes_services.kafka.connection import client_options, kafka_errors
from namesakes_services.kafka.settings import KafkaSettings

_BATCH_BYTES = 512 << 10  # well under a broker's 1 MB
_REQUEST_BYTES = 96 << 20  # a broker hangs up on a request of 100 MiB
_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)


class Message(NamedTuple):
    key: bytes | None
    value: bytes
    timestamp_ms: int | None = None


class Publisher:
    def __init__(self, producer: AIOKafkaProducer, topic: str) -> None:
        self._producer = producer
        self.topic = topic

    async def publish(self, messages: Sequence[Message]) -> list[int]:
        """Return the indices of the messages that are too large for the topic. All others are then stored.

        Any other failure raises, and some of the messages may have been stored by then.
        """
        with kafka_errors():
            refused = await self._send(messages)
            # A broker refuses a whole batch, so each message of one gets a try of its own.
            return [index for index in refused if await self._send([messages[index]])]

    async def _send(self, messages: Sequence[Message]) -> list[int]:
        receipts, refused = {}, []
        try:
            for index, (key, value, timestamp_ms) in enumerate(messages):
                try:
                    receipts[index] = await self._producer.send(self.topic, value, key, None, timestamp_ms)
                except _TOO_LARGE:
                    refused.append(index)
        finally:  # `send` only queues a message
            outcomes = await asyncio.gather(*receipts.values(), return_exceptions=True)
        for index, outcome in zip(receipts, outcomes, strict=True):
            if isinstance(outcome, _TOO_LARGE):
                refused.append(index)
            elif isinstance(outcome, BaseException):
                raise outcome
        return sorted(refused)


@asynccontextmanager
async def open_publisher(
    settings: KafkaSettings, topic: str, compression: str | None = None
) -> AsyncIterator[Publisher]:
    producer = AIOKafkaProducer(
        **client_options(settings),
        acks="all",
        compression_type=compression,
        max_batch_size=_BATCH_BYTES,
        max_request_size=_REQUEST_BYTES,
    )
    try:
        with kafka_errors():
            await producer.start()
        yield Publisher(producer, topic)
    finally:
        await producer.stop()
