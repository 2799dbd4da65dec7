"""`namesakes watch`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes.errors import NamesakesError
from namesakes_services.cli.options import Db, Format, Kafka, opened
from namesakes_services.cli.run import report
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.names.watchlist import Watched

commands = typer.Typer(
    name="watch", help="Keep the list of names to look for in pages.", no_args_is_help=True
)

Names = Annotated[list[str] | None, typer.Argument(help="Names, each in quotes.", metavar="[NAME]...")]
File = Annotated[Path | None, typer.Option("--file", "-f", help="A text, CSV or XLSX file of names.")]


@commands.command()
def add(names: Names = None, file: File = None, db: Db = None) -> None:
    """Watch names from now on. Running extractors pick them up with their next batch."""
    from namesakes.store.watchlist import watch

    with opened(db, create=True) as database:
        print(f"Added {counted(watch(database, _given(names, file)), 'name')}.")


@commands.command()
def remove(names: Names = None, file: File = None, db: Db = None) -> None:
    """Stop filing new pages under names. Nothing is deleted."""
    from namesakes.store.watchlist import unwatch

    with opened(db) as database:
        removed = unwatch(database, (watched.name for watched in _given(names, file)))
    print(f"Removed {counted(removed, 'name')}.")


@commands.command()
def backfill(
    names: Names = None,
    file: File = None,
    sources: Annotated[
        list[Path] | None,
        typer.Option("--from", help="A file of pages; repeat it for more. Else the input topic."),
    ] = None,
    db: Db = None,
    kafka: Kafka = None,
    format: Format = None,
) -> None:
    """Look for watched names (all, if none is given) in pages that came before they were added.

    It runs beside the workers, commits no offset, and leaves other names as they are.
    """
    from namesakes.pipeline import local
    from namesakes.settings import Settings
    from namesakes.store.database import Database
    from namesakes_services.cli.progress import files_or_topic

    settings = Settings.load(db=db, format=format, discover=False)
    with Database.open(settings) as database:
        wanted = [watched.name for watched in _given(names, file)] if names or file else None
        report(local.backfill(files_or_topic(sources, kafka), database, settings, wanted))


@commands.command("list")
def list_(db: Db = None) -> None:
    """Show each watched name, and since when it is covered."""
    from namesakes.store.watchlist import watches

    with opened(db) as database:
        for name, since, aliases, ids in watches(database):
            extras = [
                f"{label} {'; '.join(items)}" for label, items in (("also", aliases), ("ID", ids)) if items
            ]
            print(plain("  ".join([f"{name:30}", f"since {since:%Y-%m-%d %H:%M} UTC", *extras])))


def _given(names: list[str] | None, file: Path | None) -> Iterator["Watched"]:
    from namesakes.names.name import parse_name
    from namesakes.names.watchlist import Watched

    if not names and not file:
        raise NamesakesError("Give at least one name, or --file.")
    for name in names or ():
        if Path(name).suffix.lower() in (".txt", ".csv", ".tsv", ".xlsx"):
            raise NamesakesError(f"{name} looks like a file. To read names from it, use --file.")
        yield Watched(parse_name(name), "", ())
    if file:
        from namesakes.names.lists import read_watchlist

        yield from read_watchlist(file)
