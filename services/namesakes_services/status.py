"""The state of a deployment, and what is wrong with it."""

import asyncio
from collections.abc import Iterator

from msgspec import Struct
from sqlalchemy import Connection, func, select

from namesakes.accounts.ledger import FILED, counts
from namesakes.extract.naming import NO_NAMES
from namesakes.pipeline.extractor import NOBODY
from namesakes.store.database import Database
from namesakes.store.tables import pages, rejects
from namesakes_services.kafka.backlog import Backlog, measure_backlogs
from namesakes_services.kafka.settings import KafkaSettings


class RejectCount(Struct):
    stage: str
    reason: str
    records: int


class Status(Struct):
    stages: list[Backlog]  # empty without Kafka
    filed: int
    skipped: dict[str, int]
    rejects: list[RejectCount]
    pages: int
    problems: list[str]


def read_status(settings: KafkaSettings, patience: float) -> Status:
    with Database.open(settings) as db:
        stages = asyncio.run(measure_backlogs(settings, patience)) if settings.kafka else []
        with db.read() as connection:
            skipped = dict(counts(connection).most_common())
            stored = connection.execute(select(func.count()).select_from(pages)).scalar_one()
            status = Status(stages, skipped.pop(FILED, 0), skipped, count_rejects(connection), stored, [])
    status.problems = [*_flow_problems(stages), *_input_problems(status)]
    return status


def count_rejects(connection: Connection) -> list[RejectCount]:
    kind = (rejects.c.stage, rejects.c.reason)
    query = select(*kind, func.count()).group_by(*kind).order_by(func.count().desc(), *kind)
    return [RejectCount(*row) for row in connection.execute(query)]


def _flow_problems(stages: list[Backlog]) -> Iterator[str]:
    if stages and not stages[0].written:
        yield f"Nothing has been written to {stages[0].topic}. Is NAMESAKES_INPUT_TOPIC the crawler's topic?"
    for backlog in stages:
        if not backlog.workers:
            yield f"No {backlog.stage} is running. Start `namesakes worker {backlog.stage}`."
        if backlog.stuck:
            yield f"The {backlog.stage} finishes nothing, with a lag of {backlog.lag:,}. Read its log."
        if backlog.expired:
            yield (
                f"{backlog.topic} deleted {backlog.expired:,} records before the {backlog.stage} read them. "
                "Raise its retention, and send those pages again."
            )


def _input_problems(status: Status) -> Iterator[str]:
    if any(row.reason == NO_NAMES for row in status.rejects):
        yield "Records came with no `name` and no watchlist. Use `namesakes watch add`, then replay them."
    elif status.rejects and not status.pages:
        yield f"Nothing is stored, and most rejects say: {status.rejects[0].reason}. Check NAMESAKES_FORMAT."
    elif NOBODY in status.skipped and not status.filed:
        yield "No page so far spells a watched name. Check `namesakes watch list`."
