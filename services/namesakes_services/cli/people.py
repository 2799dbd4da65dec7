"""The commands that read people: `people` and `export`."""

import sys
from typing import Annotated

import typer

from namesakes_services.cli.options import Db
from namesakes_services.cli.terminal import counted, plain

commands = typer.Typer()


@commands.command()
def people(
    name: Annotated[list[str], typer.Argument(help="A name, in any case or order.", metavar="NAME")],
    limit: Annotated[int, typer.Option(min=1, help="Show this many people.")] = 20,
    db: Db = None,
) -> None:
    """Show the people who bear a name, those with the most pages first."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from namesakes.names.name import parse_name
    from namesakes.query.people import find_people
    from namesakes.settings import Settings
    from namesakes.store.database import Database

    with Database.open(Settings.load(db=db)) as database:
        bearers = find_people(database, parse_name(" ".join(name)), limit)
    print(plain(f"{bearers.name}: {counted(bearers.total, 'person', 'people')}"))
    columns = (
        Column("Person", justify="right"),
        Column("Pages", justify="right"),
        Column("Telling terms", ratio=2),
    )
    table = Table(
        *columns,
        Column("Top pages", ratio=3, overflow="fold"),
        box=box.HORIZONTALS,
        show_lines=True,
        expand=True,
    )
    for person in bearers.people:
        top = "\n".join(plain(line) for page in person.top_pages for line in page if line)
        table.add_row(str(person.id), str(person.page_count), plain(", ".join(person.terms)), top)
    if bearers.people:
        Console(markup=False, emoji=False, highlight=False).print(table)
    if bearers.total > limit:
        print(f"--limit {bearers.total} shows them all.")


@commands.command()
def export(db: Db = None) -> None:
    """Write the view current_clusters to standard output, as JSON Lines."""
    import msgspec

    from namesakes.query.export import export_rows
    from namesakes.settings import Settings
    from namesakes.store.database import Database

    with Database.open(Settings.load(db=db)) as database:
        sys.stdout.buffer.writelines(msgspec.json.encode(row) + b"\n" for row in export_rows(database))
