"""`namesakes preview`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from namesakes_services.cli.options import Db, Discover, Format, Kafka, NerModel
from namesakes_services.cli.terminal import plain

commands = typer.Typer()


@commands.command()
def preview(
    files: Annotated[list[Path] | None, typer.Argument(help="Without files, the input topic.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="Show this many records.")] = 5,
    names: Annotated[Path | None, typer.Option(help="Look for these names, not the watchlist's.")] = None,
    db: Db = None,
    kafka: Kafka = None,
    format: Format = None,
    discover: Discover = None,
    ner_model: NerModel = None,
) -> None:
    """Show how the first records of files or of the input topic would be read. It stores nothing."""
    from namesakes.pipeline import preview
    from namesakes.settings import Settings
    from namesakes_services.cli.progress import files_or_topic

    settings = Settings.load(db=db, format=format, discover=discover, ner_model=ner_model)
    readings = list(preview.preview(islice(files_or_topic(files, kafka), limit), settings, names))
    for origin, fields in readings:
        print(plain(origin))
        for label, value in fields.items():
            if value:
                print(f"  {label:9}{plain(value)}")
    if not readings:
        print("There are no records.")
