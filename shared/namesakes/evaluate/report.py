"""Trials as Markdown tables and as a plot."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.evaluate.scores import Scores, uir
from namesakes.evaluate.trials import Trial
from namesakes.replacing import replacing

Sweeps = Mapping[str, Mapping[float, Trial]]

_SCORES = ("P", "R", "F0.5", "F0.2", "Purity", "Inverse", "Purity F0.5", "Purity F0.2")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first column is aligned left, and the rest right."""
    cells = [header, *rows]
    first, *widths = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(
        "| " + " | ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) + " |" for row in cells
    )


def scores_table(trials: Sequence[Trial]) -> str:
    rows = ([trial.method, *_figures(trial.mean), f"{trial.seconds:.1f}"] for trial in trials)
    return table(["Method", *_SCORES, "CPU s"], rows)


def names_table(trial: Trial) -> str:
    rows = ([name, *_figures(answer.scores)] for name, answer in trial.answers.items())
    return table([trial.method, *_SCORES], rows)


def uir_table(trials: Sequence[Trial]) -> str:
    rows = ([a.method, *(f"{uir(a.scores, b.scores):.2f}" for b in trials)] for a in trials)
    return table(["UIR, row over column", *(trial.method for trial in trials)], rows)


def shapes_table(trials: Sequence[Trial]) -> str:
    rows = ([trial.method, *(f"{figure:.2f}" for figure in trial.shape)] for trial in trials)
    return table(["Mean a name", "Pages", "k", "UnaryC", "EmptyCPop", "Population", "maxPop"], rows)


def sweep_table(method: str, trials: Mapping[float, Trial]) -> str:
    rows = ([f"{threshold:g}", *_figures(trial.mean)] for threshold, trial in trials.items())
    return table([f"Threshold of {method}", *_SCORES], rows)


def check_plot(target: Path) -> None:
    if target.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise NamesakesError(f"The plot {target} must end in .png, .svg or .pdf.")


def plot_sweeps(sweeps: Sweeps, target: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 5), layout="constrained")
    axes = figure.subplots()
    for number, (method, trials) in enumerate(sweeps.items()):
        means = [trial.mean for trial in trials.values()]
        for measure, label, style in (
            ("f", "F", "o-"),
            ("precision", "precision", "--"),
            ("recall", "recall", ":"),
        ):
            figures = [getattr(mean, measure) for mean in means]
            axes.plot(list(trials), figures, style, color=f"C{number}", label=f"{method}: {label}")
    axes.set(xlabel="Threshold", ylabel="B-cubed, averaged over names")
    axes.grid(alpha=0.3)
    for text in axes.legend().get_texts():
        text.set_parse_math(False)
    with replacing(target) as draft:
        figure.savefig(draft)


def _figures(scores: Scores) -> list[str]:
    return [f"{figure:.3f}" for figure in scores]
