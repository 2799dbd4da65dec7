"""Faust's Kafka consumer, with its fetching and committing handed to a Cursor.

Faust's own bookkeeping acknowledges the messages that it discards in a rebalance, and bounds its
buffer by count alone. Here a message counts as done only when the batch loop says so.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, TopicPartition
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, Message
from mode import ServiceT

from namesakes_services.agents.cursor import Cursor
from namesakes_services.kafka.connection import kafka_errors
from namesakes_services.kafka.reading import new_consumer
from namesakes_services.kafka.settings import KafkaSettings

T = TypeVar("T")


class _Thread(driver.AIOKafkaConsumerThread):
    """Faust keeps the client in a thread of its own, so that heartbeats go on during a batch."""

    consumer: "Consumer"
    logger = logging.getLogger("faust")

    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> AIOKafkaConsumer:
        session_ms = self.consumer.settings.kafka_session_seconds * 1000
        client = new_consumer(
            self.consumer.settings,
            group_id=self.app.conf.id,
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=1000,
            request_timeout_ms=session_ms + 15_000,  # a join waits out the session of a dead member
            # Past this aiokafka rejoins only after a fetch, while Faust fetches only after a join.
            max_poll_interval_ms=2**31 - 1,
            fetch_max_bytes=8 << 20,  # a broker sends a larger message all the same
        )
        self.cursor = Cursor(client)
        return client

    async def on_thread_stop(self) -> None:
        with suppress(asyncio.CancelledError):  # aiokafka lets one out when it stops with the broker away
            await super().on_thread_stop()


class Consumer(driver.Consumer):
    _thread: _Thread
    logger = logging.getLogger("faust")

    def __init__(
        self, *args: Any, settings: KafkaSettings, on_failure: Callable[[Exception], None], **kwargs: Any
    ) -> None:
        self.settings = settings
        self._on_failure = on_failure
        self._must_rewind = False
        super().__init__(*args, **kwargs)

    async def acknowledge(self, messages: Sequence[Message]) -> None:
        places = [(TopicPartition(*message.tp), message.offset) for message in messages]
        await self._call(self._thread.cursor.acknowledge(places))

    async def lag(self) -> int:
        return await self._call(self._thread.cursor.lag())

    async def force_commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        """Faust calls this on a timer, before it gives up partitions, and when it stops."""
        try:
            await self._call(self._thread.cursor.commit())
        except Exception as error:
            self._on_failure(error)
        return True

    def resume_flow(self) -> None:
        """Faust empties its buffers around a rebalance, and always ends one with this call."""
        self._must_rewind = True
        super().resume_flow()

    async def perform_seek(self) -> None:
        """The rewind takes its place, between two fetches."""

    async def verify_all_partitions_active(self) -> None:
        """The agent watches its own progress."""

    async def _drain_messages(self, fetcher: ServiceT) -> None:
        try:
            while not (self.should_stop or fetcher.should_stop):
                if self.flow_active:
                    await self._deliver()
                else:
                    await self.can_resume_flow.wait()
        except asyncio.CancelledError:
            if not fetcher.should_stop:  # in a rebalance, Faust would take its own stop for a crash
                raise
        except Exception as error:
            self._on_failure(error)

    async def _deliver(self) -> None:
        if self._must_rewind:
            self._must_rewind = False
            await self._call(self._thread.cursor.rewind())
        for record in await self._call(self._thread.cursor.fetch()):
            if self._must_rewind or not self.flow_active:
                break
            await self.callback(self._to_message(TP(record.topic, record.partition), record))

    async def _call(self, work: Coroutine[Any, Any, T]) -> T:
        with kafka_errors():
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._thread.thread_loop))

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)
