"""`namesakes evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from namesakes_services.cli.labelled import Concepts, Gold, NerModel, choose, read_labelled, tracked
from namesakes_services.cli.options import Format
from namesakes_services.cli.terminal import plain

commands = typer.Typer()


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
    recipes = [choose(name, concepts, ner_model) for name in asked if name not in BASELINES]
    if len({recipe.method.name for recipe in recipes}) < len(recipes):
        raise NamesakesError("Two of the methods have the same name. Rename a file.")
    if (plot and not sweep) or (sweep and (xml or per_name)):
        raise NamesakesError("--plot goes with --sweep, and --xml and --per-name go without it.")
    thresholds = trials.read_thresholds(sweep, recipes) if sweep else []
    if plot:
        report.check_plot(plot)

    corpus = read_labelled(pages, gold, format)
    for recipe in recipes:
        print(plain(f"Using {recipe}."))
    if thresholds:
        swept = trials.sweep(tracked(corpus), recipes, thresholds)
        sweeps = {recipe.method.name: found for recipe, found in zip(recipes, swept, strict=True)}
        _show(*(report.sweep_table(*each) for each in sweeps.items()))
        if plot:
            report.plot_sweeps(sweeps, plot)
        return

    methods = trials.run_trials(tracked(corpus), recipes)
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


def _show(*tables: str) -> None:
    for table in tables:
        print("", *map(plain, table.split("\n")), sep="\n")
