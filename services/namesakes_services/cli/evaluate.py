"""`namesakes evaluate` and `namesakes train`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes_services.cli.options import Format
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.evaluate.corpus import Labelled
    from namesakes.methods.recipe import Recipe

commands = typer.Typer()

Concepts = Annotated[
    str | None, typer.Option(help="A built dictionary. Else NAMESAKES_CONCEPTS.", metavar="FILE")
]
NerModel = Annotated[str | None, typer.Option(help="A spaCy package or folder. Else NAMESAKES_NER_MODEL.")]
Gold = Annotated[
    Path | None, typer.Option(help="Else SET.gold.jsonl beside SET.jsonl, or the WePS folder's own gold.")
]


@commands.command()
def evaluate(
    pages: Annotated[Path, typer.Argument(help="A file of pages, or a WePS-1 or WePS-2 folder.")],
    gold: Gold = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            help="A preset, a TOML file or a baseline; repeat it to compare. Else NAMESAKES_METHOD."
        ),
    ] = None,
    per_name: Annotated[bool, typer.Option("--per-name", help="Also show each name's scores.")] = False,
    sweep: Annotated[
        str | None, typer.Option(help="Score these thresholds instead.", metavar="FROM:TO:STEP")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the sweep to a PNG, SVG or PDF file.")] = None,
    xml: Annotated[
        Path | None, typer.Option(help="Write the clusterings as WePS XML, to a folder a method.")
    ] = None,
    format: Format = None,
    concepts: Concepts = None,
    ner_model: NerModel = None,
) -> None:
    """Score methods on labelled pages, beside the baselines. No database is used."""
    from namesakes.errors import NamesakesError
    from namesakes.evaluate import report, trials
    from namesakes.evaluate.scores import BASELINES
    from namesakes.evaluate.weps import write_clustering

    asked: list[str | None] = [*dict.fromkeys(method)] if method else [None]
    recipes = [_recipe(name, concepts, ner_model) for name in asked if name not in BASELINES]
    if len({recipe.method.name for recipe in recipes}) < len(recipes):
        raise NamesakesError("Two of the methods have the same name. Rename a file.")
    if (plot and not sweep) or (sweep and (xml or per_name)):
        raise NamesakesError("--plot goes with --sweep, and --xml and --per-name go without it.")
    thresholds = trials.read_thresholds(sweep, recipes) if sweep else []
    if plot:
        report.check_plot(plot)

    corpus = _read(pages, gold, format)
    for recipe in recipes:
        print(plain(f"Using {recipe}."))
    if thresholds:
        swept = trials.sweep(_tracked(corpus), recipes, thresholds)
        sweeps = {recipe.method.name: found for recipe, found in zip(recipes, swept, strict=True)}
        _show(*(report.sweep_table(*each) for each in sweeps.items()))
        if plot:
            report.plot_sweeps(sweeps, plot)
        return

    methods = trials.run_trials(_tracked(corpus), recipes)
    baselines = [trials.baseline(corpus, b) for b in BASELINES if b in asked or b != "combined"]
    chosen = methods + [trial for trial in baselines if trial.method in asked]
    _show(*(report.names_table(trial) for trial in chosen if per_name))
    _show(
        *(show(methods + baselines) for show in (report.scores_table, report.uir_table, report.shapes_table))
    )
    if xml:
        for trial in chosen:
            for name, answer in trial.answers.items():
                write_clustering(xml / trial.method, name, answer.clusters)


@commands.command()
def train(
    sets: Annotated[
        list[Path], typer.Argument(help="Files of pages, or WePS-1 or WePS-2 folders.", metavar="PAGES...")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write, as JSON.")],
    gold: Gold = None,
    method: Annotated[
        str, typer.Option(help="The preset or TOML file whose units to learn from.")
    ] = "long-shi",
    format: Format = None,
    concepts: Concepts = None,
    ner_model: NerModel = None,
) -> None:
    """Fit Long and Shi's content model on labelled pages."""
    import shlex

    import msgspec

    from namesakes.errors import NamesakesError
    from namesakes.evaluate.training import examples_of, fit
    from namesakes.replacing import replacing

    if gold and len(sets) > 1:
        raise NamesakesError("--gold goes with one set. Several each need their gold beside them.")
    recipe = _recipe(method, concepts, ner_model)
    given = {
        "--gold": gold,
        "--method": method,
        "--concepts": recipe.concepts,
        "--ner-model": recipe.ner_model,
    }
    command = ["namesakes", "train", *(path.name for path in sets), "--output", output.name]
    command += [word for flag, value in given.items() if value for word in (flag, Path(value).name)]
    with replacing(output) as draft:
        corpus = [labelled for pages in sets for labelled in _read(pages, gold, format)]
        fitted, examples, error, variance = fit(examples_of(_tracked(corpus), recipe), shlex.join(command))
        draft.write_bytes(msgspec.json.encode(fitted) + b"\n")
    print(
        f"Fitted {counted(len(fitted.splits), 'tree')} at rate {fitted.learning_rate} on {examples:,} units."
    )
    print(f"The squared error on held-out names is {error:.3f}; a constant's is {variance:.3f}.")
    print(plain(f"Wrote {output}. A method file takes it as `content_model` under [weighting]."))


def _recipe(method: str | None, concepts: str | None, ner_model: str | None) -> "Recipe":
    from namesakes.methods.recipe import choose_recipe
    from namesakes.settings import Settings

    return choose_recipe(Settings.load(method=method, concepts=concepts, ner_model=ner_model))


def _read(pages: Path, gold: Path | None, format: str | None) -> list["Labelled"]:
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


def _tracked(corpus: list["Labelled"]) -> Iterator["Labelled"]:
    with typer.progressbar(corpus, label="Names", file=sys.stderr, hidden=not sys.stderr.isatty()) as names:
        yield from names


def _show(*tables: str) -> None:
    for table in tables:
        print("", *map(plain, table.split("\n")), sep="\n")
