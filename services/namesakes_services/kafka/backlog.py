"""How far each stage's consumer group is behind its topic."""

import asyncio
import time

from aiokafka import AIOKafkaConsumer, TopicPartition
from msgspec import Struct

from namesakes_services.kafka.admin import Admin, open_admin
from namesakes_services.kafka.reading import new_consumer
from namesakes_services.kafka.settings import KafkaSettings, Route


class Backlog(Struct):
    stage: str
    topic: str
    partitions: int
    workers: int
    written: int  # to the topic, ever
    lag: int
    expired: int  # deleted by the topic's retention before the stage read them
    stuck: bool = False  # it has workers and a lag, and committed nothing while we watched

    @property
    def done(self) -> int:
        return self.written - self.lag


async def measure_backlogs(settings: KafkaSettings, patience: float) -> list[Backlog]:
    """Watch each stage that has work for up to `patience` seconds, until it is seen to move."""
    async with open_admin(settings) as admin, new_consumer(settings) as consumer:

        async def watch(route: Route) -> Backlog:
            deadline = time.monotonic() + patience
            first = latest = await _measure(admin, consumer, route)
            while patience and latest.workers and first.lag and latest.done == first.done:
                if time.monotonic() > deadline:
                    latest.stuck = True
                    break
                await asyncio.sleep(0.5)
                latest = await _measure(admin, consumer, route)
            return latest

        return [await watch(route) for route in settings.routes]


async def _measure(admin: Admin, consumer: AIOKafkaConsumer, route: Route) -> Backlog:
    partitions = [TopicPartition(route.source, number) for number in await admin.require(route.source)]
    committed, workers = await admin.group(route.group)
    starts, ends = await consumer.beginning_offsets(partitions), await consumer.end_offsets(partitions)
    reached = {partition: committed.get(partition, start) for partition, start in starts.items()}
    return Backlog(
        route.stage,
        route.source,
        len(partitions),
        workers,
        written=sum(ends.values()),
        lag=sum(max(0, ends[p] - max(starts[p], reached[p])) for p in partitions),
        expired=sum(max(0, starts[p] - reached[p]) for p in partitions),
    )
