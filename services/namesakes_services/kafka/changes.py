"""Publish the change feed to a topic, at least once."""

import asyncio
import logging

import msgspec

from namesakes.errors import NamesakesError, Outage
from namesakes.query.changes import Change, read_changes
from namesakes.store.database import Database
from namesakes.store.properties import get_property, set_property
from namesakes_services.kafka.admin import open_admin
from namesakes_services.kafka.publisher import Message, Publisher, open_publisher
from namesakes_services.kafka.settings import KafkaName, KafkaSettings

log = logging.getLogger(__name__)


def changes_topic(settings: KafkaSettings, chosen: str | None) -> str:
    try:
        topic: str = msgspec.convert(chosen or f"{settings.kafka_prefix.rstrip('.')}.changes", KafkaName)
    except msgspec.ValidationError:
        raise NamesakesError(
            "A topic's name is up to 230 letters, digits, dots, hyphens and underscores."
        ) from None
    if topic in (route.source for route in settings.routes):
        raise NamesakesError(f"The topic {topic} carries pages. Choose another for the changes.")
    return topic


async def publish_changes(settings: KafkaSettings, topic: str, after: int | None, pause: float | None) -> int:
    """Return how many changes were published. With a `pause`, wait for more instead, and outlast outages."""
    with Database.open(settings) as db:
        async with open_admin(settings) as admin:
            wanted = topic, settings.kafka_partitions, {"cleanup.policy": "delete"}
            if not await admin.partitions(topic) and (refusal := await admin.create(*wanted)):
                raise NamesakesError(f"Kafka refused to create {topic} ({refusal}). Have it created first.")
            await admin.require_writable(topic)
        bookmark, published = f"published to {topic}", 0
        if after is None:
            with db.read() as connection:
                after = get_property(connection, bookmark, int) or 0
        async with open_publisher(settings, topic) as publisher:
            while True:
                try:
                    found = read_changes(db, after)
                    if found.entries:
                        await _send(publisher, found.entries)
                        with db.write() as connection:  # only now, so that a crash repeats and never skips
                            set_property(connection, bookmark, found.cursor)
                    after, published = found.cursor, published + len(found.entries)
                    if found.more:
                        continue
                except Outage as outage:
                    if pause is None:
                        raise
                    log.warning("%s Trying again.", outage)
                if pause is None:
                    return published
                await asyncio.sleep(pause)


async def _send(publisher: Publisher, changes: list[Change]) -> None:
    """Keyed by name, so that the changes of one name stay in order."""
    messages = [Message(str(change.name_id).encode(), msgspec.json.encode(change)) for change in changes]
    if await publisher.publish(messages):
        raise NamesakesError(f"The topic {publisher.topic} refuses a change. Raise its max.message.bytes.")
