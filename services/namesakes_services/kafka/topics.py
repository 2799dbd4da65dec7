"""Create the topics that are missing and check those that exist. An existing topic is never altered."""

from collections.abc import Callable, Iterable

from namesakes.errors import NamesakesError
from namesakes.intake.limits import RECORD_BYTES
from namesakes_services.kafka.admin import Admin, open_admin
from namesakes_services.kafka.settings import KafkaSettings, Route

STAGE_MESSAGE_BYTES = 1_000_000  # no message between stages is larger, and every broker takes this much
# Compaction would keep one page for each name.
_OURS = {"cleanup.policy": "delete", "max.message.bytes": str(STAGE_MESSAGE_BYTES)}
_INPUT = {"cleanup.policy": "delete", "max.message.bytes": str(RECORD_BYTES)}


async def create_topics(settings: KafkaSettings, say: Callable[[str], None]) -> None:
    """Say what became of each topic. For one that we may not create, that is the command to create it."""
    ours = [route.sink for route in settings.routes if route.sink]
    # A managed cluster may cap a topic's message size, so the input topic has a second choice.
    wanted = {settings.input_topic: [_INPUT, _OURS]} | {topic: [_OURS] for topic in ours}
    refusals = {}
    async with open_admin(settings) as admin:
        for topic, choices in wanted.items():
            if partitions := await admin.partitions(topic):
                say(f"The topic {topic} exists, with {len(partitions)} partitions.")
            elif refusal := await _create(admin, topic, settings.kafka_partitions, choices, say):
                refusals[topic] = refusal
                say(_command(topic, settings, choices[0]))
        if refusals:
            raise NamesakesError(
                f"Kafka refused to create {', '.join(refusals)} ({refusals.popitem()[1].rstrip('.')}). "
                "Have an administrator run the commands above, then run `namesakes init` again."
            )
        for topic in ours:
            await _check_configuration(admin, topic)


async def check_routes(settings: KafkaSettings, routes: Iterable[Route]) -> None:
    """Fail now, and by name, for a topic or a right that a worker would miss later."""
    async with open_admin(settings) as admin:
        for route in routes:
            await admin.require(route.source)
            if route.sink:
                await admin.require_writable(route.sink)
                await _check_configuration(admin, route.sink)


async def _create(
    admin: Admin, topic: str, partitions: int, choices: list[dict[str, str]], say: Callable[[str], None]
) -> str | None:
    refusal = None
    for configuration in choices:
        if not (refusal := await admin.create(topic, partitions, configuration)):
            size = int(configuration["max.message.bytes"]) / 10**6
            say(f"Created the topic {topic}: {partitions} partitions, messages of up to {size:.0f} MB.")
            break
    return refusal


def _command(topic: str, settings: KafkaSettings, configuration: dict[str, str]) -> str:
    options = " ".join(f"--config {name}={value}" for name, value in configuration.items())
    return (
        f"kafka-topics.sh --bootstrap-server {settings.kafka} --create --topic {topic} "
        f"--partitions {settings.kafka_partitions} {options}"
    )


async def _check_configuration(admin: Admin, topic: str) -> None:
    configuration = _OURS | await admin.configuration(topic)
    if "compact" in configuration["cleanup.policy"]:
        raise NamesakesError(f"The topic {topic} is compacted, which loses pages. Set cleanup.policy=delete.")
    if int(configuration["max.message.bytes"]) < STAGE_MESSAGE_BYTES:
        raise NamesakesError(f"The topic {topic} needs max.message.bytes of at least {STAGE_MESSAGE_BYTES}.")
