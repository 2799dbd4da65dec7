"""The batch loop that the extractor, the weighter and the clusterer share."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from faust.types import Message, StreamT

from namesakes.errors import NamesakesError, Outage
from namesakes.pipeline.stages import Outgoing, Stage
from namesakes.records import Record
from namesakes_services.agents.app import App
from namesakes_services.agents.cursor import MAX_HELD, MAX_HELD_BYTES
from namesakes_services.agents.progress import Progress
from namesakes_services.agents.transport import Consumer
from namesakes_services.kafka import publisher
from namesakes_services.kafka.reading import as_record
from namesakes_services.kafka.settings import KafkaSettings, Route

log = logging.getLogger(__name__)
T = TypeVar("T")

_LINGER = 0.1  # seconds for which a batch waits to fill
_REST, _LONGEST_REST = 8, 2.0  # times the length of the last batch, and seconds
_LAG_INTERVAL = 2.0


class Agent:
    """One stage as a Faust agent. It sets `stopping` if it fails, and takes no batch once that is set."""

    def __init__(
        self,
        settings: KafkaSettings,
        route: Route,
        stage: Stage,
        sink: publisher.Publisher | None,
        stopping: asyncio.Event,
    ) -> None:
        self.progress = Progress(route.stage, settings.stall_seconds)
        self.failure: BaseException | None = None
        self._route, self._stage, self._sink, self._stopping = route, stage, sink, stopping
        self._thread = ThreadPoolExecutor(1, route.stage)
        self._busy = asyncio.Lock()
        self._app = App(route.group, settings, self._fail)
        self._app.agent(self._app.topic(route.source, acks=False), name=route.stage)(self._consume)
        self._consumer = cast(Consumer, self._app.consumer)

    async def run(self) -> None:
        """Work until `stopping` is set. Then finish the batch in hand, commit, and leave the group."""
        serving = asyncio.create_task(self._serve())
        await self._stopping.wait()
        async with self._busy:
            serving.cancel()
            await self._app.stop()
        self._thread.shutdown()

    async def _consume(self, stream: StreamT[Any]) -> None:
        async for events in stream.noack_take(MAX_HELD, within=_LINGER):  # type: ignore[attr-defined]
            if self._stopping.is_set():
                continue
            messages, started = [event.message for event in events], time.monotonic()
            async with self._busy:
                try:
                    await self._handle(messages)
                except Exception as error:  # Faust would restart the agent, and go on with the next batch
                    self._fail(error)
            if self._route.stage == "clusterer":
                await asyncio.sleep(_rest(messages, time.monotonic() - started))

    async def _handle(self, messages: Sequence[Message]) -> None:
        """Nothing is lost, because of the order of these steps.

        1. The stage runs. It commits its rejects and counts, and the clusterer its pages.
        2. The brokers confirm each of its outputs.
        3. The inputs are acknowledged, after which their offsets may be committed.

        A process that dies before step 3 leaves the batch to be repeated, which changes nothing.
        """
        started = time.monotonic()
        records = [as_record(*m.tp, m.offset, m.value, round((m.timestamp or 0) * 1000)) for m in messages]
        outputs = await self._outlast_outages(partial(self._run_stage, records))
        await self._consumer.acknowledge(messages)
        self.progress.finished(records, outputs, time.monotonic() - started)

    async def _run_stage(self, records: Sequence[Record]) -> int:
        """Publish each part of its outputs before the next is made, and return how many there were."""
        next_part, count = partial(next, self._stage(records), None), 0
        while (part := await asyncio.get_running_loop().run_in_executor(self._thread, next_part)) is not None:
            await self._outlast_outages(partial(self._publish, part))
            count += len(part)
        return count

    async def _publish(self, outputs: Sequence[Outgoing]) -> None:
        if self._sink and await self._sink.publish(
            [publisher.Message(out.key, out.value) for out in outputs]
        ):
            raise NamesakesError(
                f"The topic {self._sink.topic} refused a message. Raise its max.message.bytes."
            )

    async def _outlast_outages(self, attempt: Callable[[], Awaitable[T]]) -> T:
        pause = 0.25
        while True:
            try:
                return await attempt()
            except Outage as outage:
                self.progress.held_up(outage)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._stopping.wait(), pause)
                    raise
                pause = min(2 * pause, 10)

    async def _serve(self) -> None:
        """Start Faust, then watch the lag for as long as Faust lives."""
        try:
            await self._app.start()
            log.info("started", extra={"facts": self._route._asdict()})
            while not (self._app.should_stop or self._app.crashed):
                if not self._app.rebalancing:
                    self.progress.measured(await self._outlast_outages(self._consumer.lag))
                await self._app.sleep(_LAG_INTERVAL)
            raise self._app.crash_reason or NamesakesError(f"The {self._route.stage} stopped by itself.")
        except Exception as error:
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        if not self._stopping.is_set():
            self.failure = error
            self._stopping.set()


def _rest(messages: Sequence[Message], seconds: float) -> float:
    """How long a clusterer lets pages gather: not at all once its batches are half full.

    A name is regrouped once a batch, so a clusterer with time to spare would spend it all on small batches.
    """
    size = sum(len(message.value or b"") for message in messages)
    fullness = max(len(messages) / MAX_HELD, size / MAX_HELD_BYTES)
    return min(_REST * seconds, _LONGEST_REST) * max(0, 1 - 2 * fullness)
