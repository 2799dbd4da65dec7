"""`namesakes concepts`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from namesakes_services.cli.terminal import counted, plain

commands = typer.Typer()
concepts = typer.Typer(help="Make the dictionary that --concepts takes.", no_args_is_help=True)
commands.add_typer(concepts, name="concepts")


@concepts.command()
def build(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Wikimedia's XML or SQL dumps, lists of titles, or glossaries.", metavar="FILE..."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The dictionary to write.")] = Path(
        "concepts.dict"
    ),
) -> None:
    """Build one dictionary from all the files. If that fails, an earlier one stays as it was."""
    from functools import partial

    from namesakes.concepts.building import build_dictionary
    from namesakes.concepts.sources import read_titles
    from namesakes.errors import NamesakesError

    if output.resolve() in [file.resolve() for file in files]:
        raise NamesakesError(f"{output} is one of the files to read. Name another --output.")
    size = sum(file.stat().st_size for file in files if file.is_file())
    with typer.progressbar(
        length=size, label="Reading", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        built = build_dictionary(partial(read_titles, files, advance=bar.update), output)
    print(
        plain(
            f"Wrote {output}: {counted(built.titles, 'title')}, with {counted(built.redirects, 'redirect')}"
        )
        + f" among them, and the bearers of {counted(built.names, 'name')}."
    )
