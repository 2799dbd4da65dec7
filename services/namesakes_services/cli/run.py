"""`namesakes run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.options import Concepts, Db, Discover, Files, Format, MethodName, NerModel
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.pipeline.local import Summary

commands = typer.Typer()


@commands.command()
def run(
    files: Files,
    names: Annotated[
        Path | None, typer.Option(help="First add the names in this file to the watchlist.")
    ] = None,
    discover: Discover = None,
    jobs: Annotated[
        int | None, typer.Option(help="Read pages in this many processes. Else NAMESAKES_JOBS, else 1.")
    ] = None,
    db: Db = None,
    format: Format = None,
    method: MethodName = None,
    concepts: Concepts = None,
    ner_model: NerModel = None,
) -> None:
    """Cluster files into the database, without Kafka. Running it again adds to what is there."""
    from namesakes.pipeline import local
    from namesakes.settings import Settings
    from namesakes.store.database import Database
    from namesakes.store.watchlist import watch
    from namesakes_services.cli.progress import records_of

    settings = Settings.load(
        db=db,
        format=format,
        method=method,
        concepts=concepts,
        ner_model=ner_model,
        discover=discover,
        jobs=jobs,
    )
    with Database.open(settings, create=True) as database:
        if names:
            from namesakes.names.lists import read_watchlist

            watch(database, read_watchlist(names))
        report(local.run(records_of(files), database, settings))


def report(summary: "Summary") -> None:
    print(plain(f"Used {summary.recipe}."))
    for reason, count in summary.skipped.most_common():
        print(f"Skipped {counted(count, 'record')}: {reason}")
    for reason, count in summary.rejected.most_common():
        print(f"Rejected {counted(count, 'record')}, starting at {plain(summary.examples[reason])}")
    print(f"{summary.stored} stored, {summary.skipped.total()} skipped, {summary.rejected.total()} rejected")
