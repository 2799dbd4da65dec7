"""The settings of the commands that use Kafka, and the topics and groups that follow from them."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from namesakes.accounts.outcomes import StageName
from namesakes.settings import Settings

KafkaName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9._-]+\Z", max_length=230)]


class Route(NamedTuple):
    """Where a stage reads and writes."""

    stage: StageName
    group: str
    source: str
    sink: str | None


class KafkaSettings(Settings, frozen=True, kw_only=True):
    kafka: str | None = None
    input_topic: KafkaName = "crawl.pages"
    kafka_prefix: KafkaName = "namesakes"
    kafka_partitions: Annotated[int, Meta(ge=1)] = 12
    kafka_session_seconds: Annotated[int, Meta(ge=6, le=240)] = 30

    kafka_tls: bool | None = None  # unset, it is on as soon as there is a password or a certificate
    kafka_ca_file: str | None = None
    kafka_cert_file: str | None = None
    kafka_key_file: str | None = None
    kafka_username: str | None = None
    kafka_password: str | None = None
    kafka_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"

    metrics_host: str = "127.0.0.1"
    metrics_port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    stall_seconds: Annotated[int, Meta(ge=1)] = 300

    @property
    def routes(self) -> list[Route]:
        prefix = self.kafka_prefix.rstrip(".")
        extracted, weighted = f"{prefix}.extracted", f"{prefix}.weighted"
        return [
            Route("extractor", f"{prefix}.extractor", self.input_topic, extracted),
            Route("weighter", f"{prefix}.weighter", extracted, weighted),
            Route("clusterer", f"{prefix}.clusterer", weighted, None),
        ]
