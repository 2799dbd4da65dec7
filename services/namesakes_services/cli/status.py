"""`namesakes status`."""

from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.options import Db, Kafka
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes_services.status import Status

commands = typer.Typer()


@commands.command()
def status(
    db: Db = None,
    kafka: Kafka = None,
    wait: Annotated[
        float,
        typer.Option(min=0, help="Seconds that a stage with a lag has to show progress. 0 does not look."),
    ] = 15,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show each stage's lag, the counts and the rejects. Names what is wrong, and then exits with 1."""
    import msgspec

    from namesakes_services.kafka.settings import KafkaSettings
    from namesakes_services.status import read_status

    found = read_status(KafkaSettings.load(db=db, kafka=kafka), wait)
    if json:
        print(msgspec.json.encode(found).decode())
    else:
        _show(found)
    if found.problems:
        raise typer.Exit(1)


def _show(status: "Status") -> None:
    if status.stages:
        print(f"{'Stage':10} {'Workers':>7} {'Partitions':>10} {'Lag':>13}  Topic")
        for row in status.stages:
            print(f"{row.stage:10} {row.workers:7} {row.partitions:10} {row.lag:13,}  {row.topic}")
        print()
    print(f"Filed {counted(status.filed, 'record')}; the database holds {counted(status.pages, 'page')}.")
    for reason, count in status.skipped.items():
        print(f"Skipped {counted(count, 'record')}: {plain(reason)}")
    for kind in status.rejects:
        print(f"Rejected {counted(kind.records, 'record')} in the {kind.stage}: {plain(kind.reason)}")
    for problem in status.problems:
        print(f"Problem: {plain(problem)}")
