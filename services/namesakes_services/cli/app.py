"""The `namesakes` command."""

import gc
import io
import os
import sys

import typer

from namesakes.errors import NamesakesError, Rejected
from namesakes_services.cli import (
    concepts,
    correcting,
    erasing,
    evaluate,
    explaining,
    following,
    people,
    preview,
    repair,
    run,
    serving,
    streaming,
    train,
    watch,
)
from namesakes_services.cli.terminal import plain

app = typer.Typer(
    help="Tell apart people who share a name.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (
    run,
    preview,
    people,
    explaining,
    following,
    serving,
    correcting,
    erasing,
    watch,
    streaming,
    repair,
    concepts,
    evaluate,
    train,
):
    app.add_typer(module.commands)


def main() -> None:
    # Namesakes scales by processes; idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(300_000)  # the default spends a tenth of a short command looking for cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal's charset may lack a page's letters
    try:
        app()
    except (NamesakesError, Rejected) as error:
        sys.exit(f"namesakes: {plain(error)}")
    finally:
        gc.freeze()  # nor need Python look for them as it exits
