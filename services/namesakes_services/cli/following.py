"""The commands that follow the change feed: `changes` and `publish`."""

import sys
import time
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.options import Db, Kafka, opened
from namesakes_services.cli.terminal import counted, plain, print_json

if TYPE_CHECKING:
    from namesakes.query.changes import Change

commands = typer.Typer()

Follow = Annotated[bool, typer.Option("--follow", "-f", help="Keep waiting for new changes.")]
_PAUSE = 1  # seconds between two looks at an idle feed
_BATCH = 1000


@commands.command()
def changes(
    after: Annotated[int, typer.Option(help="Resume after this change.", metavar="CURSOR")] = 0,
    name: Annotated[str | None, typer.Option(help="Only this name's.")] = None,
    person: Annotated[int | None, typer.Option(help="Only this person's.", metavar="ID")] = None,
    alerts: Annotated[bool, typer.Option("--alerts", help="Only news of a person, and no copies.")] = False,
    limit: Annotated[
        int, typer.Option(min=1, help="Stop after this many.", show_default=False)
    ] = sys.maxsize,
    follow: Follow = False,
    json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    db: Db = None,
) -> None:
    """Show what has changed, the oldest first. A change's number is the cursor to resume after."""
    from namesakes.query.changes import read_changes

    with opened(db) as database:
        while limit:
            found = read_changes(
                database, after, min(limit, _BATCH), name=name, person_id=person, alerts=alerts
            )
            for change in found.entries:
                (print_json if json else _print_change)(change)
            sys.stdout.flush()
            after, limit = found.cursor, limit - len(found.entries)
            if limit and not found.more:
                if not follow:
                    break
                time.sleep(_PAUSE)


@commands.command()
def publish(
    topic: Annotated[str | None, typer.Option(help="Else namesakes.changes, by the Kafka prefix.")] = None,
    after: Annotated[int | None, typer.Option(help="Start after this change.", metavar="CURSOR")] = None,
    follow: Follow = False,
    db: Db = None,
    kafka: Kafka = None,
) -> None:
    """Publish the change feed to a Kafka topic, from where the last `publish` to it stopped."""
    import asyncio

    from namesakes_services.kafka.changes import changes_topic, publish_changes
    from namesakes_services.kafka.settings import KafkaSettings

    settings = KafkaSettings.load(db=db, kafka=kafka)
    topic = changes_topic(settings, topic)
    published = asyncio.run(publish_changes(settings, topic, after, _PAUSE if follow else None))
    print(f"Published {counted(published, 'change')} to {topic}.")


def _print_change(change: "Change") -> None:
    parts = [
        f"{change.change_id:>6}  {change.changed_at:%Y-%m-%d %H:%M}  {change.kind:14}",
        change.name,
        f"person {change.person_id}" + (f" from {change.from_id}" if change.from_id else ""),
        change.external_id,
        change.page_id and f"page {change.page_id}",
        change.url,
        change.copy_of and "(a copy)",
        change.cause != "crawl" and f"({change.cause})",
    ]
    print(plain("  ".join(part for part in parts if part)))
