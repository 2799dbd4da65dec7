"""A Faust application that is one member of one consumer group, and nothing more."""

import logging
from collections.abc import Callable

import faust
from faust.app import BootStrategy

from namesakes_services.agents.cursor import MAX_HELD
from namesakes_services.agents.transport import Consumer
from namesakes_services.kafka.settings import KafkaSettings


class _ConsumerOnly(BootStrategy):
    enable_kafka_producer = False  # it would only log a failed send; agents use a Publisher
    enable_web = False


class App(faust.App):
    BootStrategy = _ConsumerOnly
    logger = logging.getLogger("faust")

    def __init__(self, group: str, settings: KafkaSettings, on_failure: Callable[[Exception], None]) -> None:
        self._settings = settings
        self._on_failure = on_failure
        super().__init__(
            group,
            broker="kafka://",  # picks the driver; the Consumer connects by our settings
            broker_commit_interval=1.0,
            broker_session_timeout=settings.kafka_session_seconds,
            env_prefix="NAMESAKES_FAUST",  # or Faust would obey BROKER_URL and other programs' variables
            key_serializer="raw",
            value_serializer="raw",
            stream_buffer_maxsize=4 * MAX_HELD,  # never reached: the Cursor holds back first
            topic_allow_declare=False,
            topic_disable_leader=True,
        )

    def _new_consumer(self) -> Consumer:
        return Consumer(
            self.transport,
            callback=self.topics.on_message,
            on_partitions_revoked=self._on_partitions_revoked,
            on_partitions_assigned=self._on_partitions_assigned,
            beacon=self.beacon,
            settings=self._settings,
            on_failure=self._on_failure,
        )

    def _create_directories(self) -> None:
        """There are no Faust tables, and the file system may be read-only."""
