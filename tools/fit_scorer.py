"""Refit the shipped scorer, and print its held-out figures: python -m tools.fit_scorer

Besides the shipped scorer, it fits one without each fold of names and one without each of some sets.
benchmarks/held_out.py then scores every name with a scorer that has not seen it.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import msgspec

from benchmarks import held_out
from benchmarks.accuracy import labelled
from namesakes.evaluate.corpus import read_set
from namesakes.methods.method import DEFAULT, load_method
from namesakes.training.fitting import fit_scorer
from namesakes.training.names import LabelledSet, weigh_set

SHIPPED = Path(__file__).parents[1] / "shared/namesakes/data/scorer.json"
METHOD = load_method(DEFAULT)
SETS = {
    "web": {},
    "snippets": {},
    "news": {},
    "incidents": {"invented": True},
    "topics": {"invented": True},
    "slavic": {"invented": True, "distinct": False},  # One politician is under several names.
}


@cache
def training_names():
    sets = (LabelledSet(title, read_set(*labelled(title)), **traits) for title, traits in SETS.items())
    return [name for each in sets for name in weigh_set(each, METHOD)]


def fit(left_out):
    """Write the scorer that has not seen a fold or a set, or with None the shipped one."""
    names = [
        n
        for n in training_names()
        if left_out not in (n.source.title, held_out.fold_of(n.source.title, n.name))
    ]
    parameters = fit_scorer(names, METHOD, "python -m tools.fit_scorer")
    target = SHIPPED if left_out is None else held_out.scorer_path(left_out)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(msgspec.json.encode(parameters) + b"\n")


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(fit, [None, *held_out.FOLDS, *held_out.LEFT_OUT]))
    held_out.report()
