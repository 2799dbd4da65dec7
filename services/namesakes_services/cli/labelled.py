"""What `evaluate` and `train` share: their options, and reading labelled pages."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.evaluate.corpus import Labelled
    from namesakes.methods.recipe import Recipe

Concepts = Annotated[
    str | None, typer.Option(help="A built dictionary. Else NAMESAKES_CONCEPTS.", metavar="FILE")
]
NerModel = Annotated[str | None, typer.Option(help="A spaCy package or folder. Else NAMESAKES_NER_MODEL.")]
Gold = Annotated[
    Path | None, typer.Option(help="Else SET.gold.jsonl beside SET.jsonl, or the WePS folder's own gold.")
]


def choose(method: str | None, concepts: str | None, ner_model: str | None) -> "Recipe":
    from namesakes.methods.recipe import choose_recipe
    from namesakes.settings import Settings

    return choose_recipe(Settings.load(method=method, concepts=concepts, ner_model=ner_model))


def read_labelled(pages: Path, gold: Path | None, format: str | None) -> list["Labelled"]:
    from namesakes.evaluate.corpus import read_set
    from namesakes.evaluate.weps import read_weps
    from namesakes.settings import Settings

    corpus = (
        read_weps(pages, gold)
        if pages.is_dir()
        else read_set(pages, gold, Settings.load(format=format).format)
    )
    filings = [filing for labelled in corpus for filing in labelled.pages.values()]
    print(plain(f"Read {counted(len(filings), 'page')} of {counted(len(corpus), 'name')} from {pages}."))
    if unread := sum(filing is None for filing in filings):
        print(f"The extractor skipped or rejected {counted(unread, 'page')}; each is a cluster of its own.")
    return corpus


def tracked(corpus: list["Labelled"]) -> Iterator["Labelled"]:
    with typer.progressbar(corpus, label="Names", file=sys.stderr, hidden=not sys.stderr.isatty()) as names:
        yield from names
