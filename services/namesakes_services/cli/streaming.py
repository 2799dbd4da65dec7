"""`namesakes init`, `feed` and `worker`."""

from enum import StrEnum
from typing import Annotated

import typer

from namesakes_services.cli import status
from namesakes_services.cli.options import Concepts, Db, Discover, Files, Format, Kafka, MethodName, NerModel
from namesakes_services.cli.terminal import counted, plain

commands = typer.Typer()
commands.add_typer(status.commands)

InputTopic = Annotated[
    str | None,
    typer.Option(help="The crawler's topic. Else NAMESAKES_INPUT_TOPIC, else crawl.pages.", metavar="TOPIC"),
]


class Agents(StrEnum):
    EXTRACTOR = "extractor"
    WEIGHTER = "weighter"
    CLUSTERER = "clusterer"
    ALL = "all"


@commands.command()
def init(
    db: Db = None,
    kafka: Kafka = None,
    input_topic: InputTopic = None,
    partitions: Annotated[
        int | None, typer.Option(help="For each new topic. Else NAMESAKES_KAFKA_PARTITIONS, else 12.")
    ] = None,
) -> None:
    """Create or upgrade the schema and, when Kafka is set, create the topics. Safe to repeat.

    An existing topic is never altered. Without the right to create one, this prints what to create.
    """
    import asyncio

    from namesakes.store.schema import upgrade
    from namesakes_services.kafka.settings import KafkaSettings
    from namesakes_services.kafka.topics import create_topics

    settings = KafkaSettings.load(db=db, kafka=kafka, input_topic=input_topic, kafka_partitions=partitions)
    upgrade(settings)
    print("The database is up to date.")
    if settings.kafka:
        asyncio.run(create_topics(settings, print))


@commands.command()
def feed(files: Files, db: Db = None, kafka: Kafka = None, input_topic: InputTopic = None) -> None:
    """Publish files to the input topic. A record that cannot be published joins the database's rejects."""
    import asyncio
    from collections import Counter

    from namesakes.accounts.ledger import keep_rejects
    from namesakes.errors import Rejected
    from namesakes.records import Record
    from namesakes.store.database import Database
    from namesakes_services.cli.progress import records_of
    from namesakes_services.kafka import feeding
    from namesakes_services.kafka.settings import KafkaSettings

    settings = KafkaSettings.load(db=db, kafka=kafka, input_topic=input_topic)
    rejected: Counter[str] = Counter()
    examples: dict[str, str] = {}

    def reject(faults: list[tuple[Record, Rejected]]) -> None:
        with Database.open(settings, create=settings.db.startswith("sqlite")) as database:
            keep_rejects(database, "extractor", faults)
        for record, fault in faults:
            rejected[fault.reason] += 1
            examples.setdefault(fault.reason, f"{record.origin}: {fault}")

    published = asyncio.run(feeding.feed(settings, records_of(files), reject))
    for reason, count in rejected.most_common():
        print(f"Rejected {counted(count, 'record')}, starting at {plain(examples[reason])}")
    print(f"{published} stored in {settings.input_topic}, 0 skipped, {rejected.total()} rejected")


@commands.command()
def worker(
    agents: Annotated[Agents, typer.Argument(help="The stage to run, or all three in this process.")],
    db: Db = None,
    kafka: Kafka = None,
    input_topic: InputTopic = None,
    format: Format = None,
    discover: Discover = None,
    method: MethodName = None,
    concepts: Concepts = None,
    ner_model: NerModel = None,
    metrics_port: Annotated[
        int | None, typer.Option(help="Serve /metrics, /live and /ready. Else NAMESAKES_METRICS_PORT.")
    ] = None,
) -> None:
    """Run agents until SIGTERM or Ctrl-C. Start as many of each as the load needs, after `namesakes init`."""
    import asyncio
    from functools import partial

    from prometheus_client import REGISTRY

    from namesakes.pipeline.stages import open_stage
    from namesakes.store.database import Database
    from namesakes_services.agents.rejects import RejectsCollector
    from namesakes_services.agents.worker import work
    from namesakes_services.kafka.settings import KafkaSettings

    settings = KafkaSettings.load(
        db=db,
        kafka=kafka,
        input_topic=input_topic,
        format=format,
        discover=discover,
        method=method,
        concepts=concepts,
        ner_model=ner_model,
        metrics_port=metrics_port,
    )
    routes = [route for route in settings.routes if agents in (route.stage, Agents.ALL)]
    if settings.metrics_port:
        REGISTRY.register(RejectsCollector(Database(settings)))
    asyncio.run(work(settings, routes, partial(open_stage, settings=settings)))
