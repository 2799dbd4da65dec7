"""`namesakes train`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from namesakes.errors import NamesakesError
from namesakes_services.cli.labelled import Concepts, Gold, NerModel, choose, read_labelled, tracked
from namesakes_services.cli.options import Format
from namesakes_services.cli.terminal import counted, plain

if TYPE_CHECKING:
    from namesakes.evaluate.corpus import Labelled
    from namesakes.methods.recipe import Recipe
    from namesakes.methods.scorer import Parameters
    from namesakes.methods.trees import Fitted

commands = typer.Typer()


@commands.command()
def train(
    sets: Annotated[
        list[Path], typer.Argument(help="Files of pages, or WePS-1 or WePS-2 folders.", metavar="PAGES...")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write, as JSON.")],
    gold: Gold = None,
    method: Annotated[
        str, typer.Option(help="The preset or TOML file to train for; `default` trains the scorer.")
    ] = "long-shi",
    format: Format = None,
    concepts: Concepts = None,
    ner_model: NerModel = None,
) -> None:
    """Fit the default method's scorer, or Long and Shi's content model, on labelled pages."""
    import msgspec

    from namesakes.replacing import replacing

    if gold and len(sets) > 1:
        raise NamesakesError("--gold goes with one set. Several each need their gold beside them.")
    recipe = choose(method, concepts, ner_model)
    given = {
        "--gold": gold,
        "--method": method,
        "--concepts": recipe.concepts,
        "--ner-model": recipe.ner_model,
    }
    command = ["namesakes", "train", *(path.name for path in sets), "--output", output.name]
    command += [word for flag, value in given.items() if value for word in (flag, Path(value).name)]
    fit = _tune_scorer if recipe.scorer_digest else _fit_content_model
    with replacing(output) as draft:
        corpora = {pages: read_labelled(pages, gold, format) for pages in sets}
        draft.write_bytes(msgspec.json.encode(fit(corpora, recipe, shlex.join(command))) + b"\n")
    key = "`scorer` under [clustering]" if recipe.scorer_digest else "`content_model` under [weighting]"
    print(plain(f"Wrote {output}. A method file takes it as {key}."))


def _tune_scorer(corpora: dict[Path, list["Labelled"]], recipe: "Recipe", command: str) -> "Parameters":
    from namesakes.evaluate.report import table
    from namesakes.evaluate.scores import average
    from namesakes.methods.recipe import scorer_of
    from namesakes.training.fitting import tune_scorer
    from namesakes.training.held_out import cross_validate
    from namesakes.training.names import LabelledSet, weigh_set

    start, method = scorer_of(recipe), recipe.method
    sets = [LabelledSet(str(pages), corpus) for pages, corpus in corpora.items()]
    names = [name for each in sets for name in weigh_set(each, method, recipe.concepts, recipe.ner_model)]
    trials = list(cross_validate(start, names, method))
    rows = []
    for title in dict.fromkeys(name.source.title for name in names):
        pairs = [(before, after) for name, before, after in trials if name.source.title == title]
        for label, scores in zip(("before", "after"), zip(*pairs, strict=True), strict=True):
            rows.append([f"{title}, {label}", *(f"{figure:.3f}" for figure in average(scores)[:3])])
    print("B-cubed before and after tuning, on names that the tuning has not seen:")
    print(*map(plain, table(["Set", "P", "R", "F"], rows).split("\n")), sep="\n")
    if average(after for *_, after in trials).f <= average(before for _, before, _ in trials).f:
        print("Tuning does not help on these names. Keep the scorer that you have.")
    return tune_scorer(start.parameters, names, method, command)


def _fit_content_model(corpora: dict[Path, list["Labelled"]], recipe: "Recipe", command: str) -> "Fitted":
    from namesakes.evaluate.training import examples_of, fit

    corpus = [labelled for each in corpora.values() for labelled in each]
    fitted, examples, error, variance = fit(examples_of(tracked(corpus), recipe), command)
    trees = counted(len(fitted.splits), "tree")
    print(f"Fitted {trees} at rate {fitted.learning_rate} on {examples:,} units.")
    print(f"The squared error on held-out names is {error:.3f}; a constant's is {variance:.3f}.")
    return fitted
