"""The questions that we ask a Kafka cluster about its topics and groups."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import TopicPartition, errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.protocol.metadata import MetadataRequest
from aiokafka.protocol.produce import ProduceRequest

from namesakes.errors import NamesakesError
from namesakes_services.kafka.connection import check_connection, client_options, kafka_errors
from namesakes_services.kafka.settings import KafkaSettings

_NO_SUCH_PARTITION = 2**31 - 1
_ATTEMPTS = 100  # a tenth of a second apart, while news spreads through the cluster


class Admin(AIOKafkaAdminClient):  # type: ignore[misc]
    async def partitions(self, topic: str) -> list[int]:
        """Empty if the topic does not exist. Unlike `describe_topics`, asking does not create it."""
        response = await self._send_request(MetadataRequest([topic], allow_auto_topic_creation=False))
        (described,) = response.to_object()["topics"]
        if described["error_code"] == errors.TopicAuthorizationFailedError.errno:
            raise errors.TopicAuthorizationFailedError(topic)
        return sorted(partition["partition"] for partition in described["partitions"])

    async def require(self, topic: str) -> list[int]:
        """The partitions of a topic that must exist."""
        if partitions := await self.partitions(topic):
            return partitions
        raise NamesakesError(f"Kafka has no topic {topic}. Run `namesakes init`.")

    async def require_writable(self, topic: str) -> None:
        """Kafka checks the right before the partition, so this learns of it and writes nothing."""
        await self.require(topic)
        response = await self._send_request(
            ProduceRequest(None, 1, 1000, [(topic, [(_NO_SUCH_PARTITION, b"")])])
        )
        _, code, *_ = response.topics[0][1][0]
        if code == errors.TopicAuthorizationFailedError.errno:
            raise NamesakesError(f"Kafka denies this user the right to write to the topic {topic}.")

    async def configuration(self, topic: str) -> dict[str, str]:
        """Empty if this user may not read it."""
        (response,) = await self.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
        return {name: value for name, value, *_ in response.resources[0][-1]}

    async def create(self, topic: str, partitions: int, configuration: dict[str, str]) -> str | None:
        """Create a topic, with up to three replicas. Returns why the cluster refused, if it did."""
        replicas = min(3, len(self._client.cluster.brokers()))
        response = await self.create_topics([NewTopic(topic, partitions, replicas, None, configuration)])
        _, code, *detail = response.topic_errors[0]
        if code not in (errors.NoError.errno, errors.TopicAlreadyExistsError.errno):
            return str(next(filter(None, detail), errors.for_code(code).__name__))
        for _ in range(_ATTEMPTS):
            if await self.partitions(topic):
                break
            await asyncio.sleep(0.1)
        return None

    async def group(self, name: str) -> tuple[dict[TopicPartition, int], int]:
        """A group's committed offsets, and how many members it has."""
        coordinator = await self._coordinator(name)
        offsets = await self.list_consumer_group_offsets(name, coordinator)
        (response,) = await self.describe_consumer_groups([name], coordinator)
        members = response.to_object()["groups"][0]["members"]
        return {partition: at.offset for partition, at in offsets.items() if at.offset >= 0}, len(members)

    async def _coordinator(self, group: str) -> object:
        """A new cluster has none until it is first asked."""
        for _ in range(_ATTEMPTS):
            try:
                return await self.find_coordinator(group)
            except errors.GroupAuthorizationFailedError:
                raise errors.GroupAuthorizationFailedError(group) from None
            except errors.GroupCoordinatorNotAvailableError:
                await asyncio.sleep(0.1)
        raise errors.GroupCoordinatorNotAvailableError(group)


@asynccontextmanager
async def open_admin(settings: KafkaSettings) -> AsyncIterator[Admin]:
    await check_connection(settings)
    admin = Admin(**client_options(settings))
    try:
        with kafka_errors():
            await admin.start()
            yield admin
    finally:
        await admin.close()
