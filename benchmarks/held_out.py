"""Score every name with a scorer that has not seen it: python -m benchmarks.held_out

`python -m tools.fit_scorer` fits those scorers. Every figure comes from `run` on shuffled input, `export`
and the independent scorer.
"""

import json
import random
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean

from benchmarks import accuracy, inputs, shapes

FOLDS = range(5)
LEFT_OUT = ("news", "incidents", "topics")  # `news` has one name, so it leaves as a whole.


def scorer_path(left_out):
    return inputs.CACHE / "scorers" / f"without-{left_out}.json"


@cache
def fold_of(title, name):
    """Names are dealt into folds in the order of their gold file."""
    names = [gold["name"] for gold in accuracy.golds(accuracy.labelled(title)[1])]
    return names.index(name) % len(FOLDS) if len(names) > 1 else title


def clustered(pages, left_out):
    """The export of some pages under the scorer that has not seen a fold or a set."""
    if not scorer_path(left_out).exists():
        sys.exit("There are no held-out scorers yet. `python -m tools.fit_scorer` fits them.")
    with tempfile.TemporaryDirectory() as folder:
        method = Path(folder, "held-out.toml")
        method.write_text(f"clustering.scorer = {json.dumps(str(scorer_path(left_out)))}")
        rows = accuracy.exported(pages, "--method", method)
    return [row | {"person_id": f"{left_out}/{row['person_id']}"} for row in rows]


def by_name(title):
    """A set's export, with each fold's names clustered by that fold's scorer."""
    folds = {}
    for page in inputs.read(accuracy.labelled(title)[0]):
        folds.setdefault(fold_of(title, page["name"]), []).append(page)
    return [row for fold, pages in folds.items() for row in clustered(pages, fold)]


def crowd(title):
    """A set under one name. Each fold's scorer clusters all of it, and is marked on that fold's pages."""
    pages, gold = shapes.crowd(title)
    originals = inputs.read(accuracy.labelled(title)[0])
    folds = {p["url"]: fold_of(title, original["name"]) for p, original in zip(pages, originals, strict=True)}
    marks, verdicts = [], []
    for fold in FOLDS:
        rows = clustered(pages, fold)
        marks += [mark for url, mark in accuracy.page_marks(gold, rows).items() if folds[url] == fold]
        verdicts += [each for each in accuracy.verdicts([gold], rows) if folds[each.url] == fold]
    precision, recall = map(fmean, zip(*marks, strict=True))
    return (precision, recall, 2 * precision * recall / (precision + recall)), verdicts


def of_shape(title, make):
    """The scores of made-up names, each drawn from the people of one fold."""
    golds, rows = [], []
    for fold in FOLDS:
        names = [g for g in accuracy.golds(accuracy.labelled(title)[1]) if fold_of(title, g["name"]) == fold]
        pages, made = make(names, random.Random(fold), f"{'aeiou'[fold]}")
        golds += made
        rows += clustered(pages, fold)
    return accuracy.scored(golds, rows)


def report():
    for title in accuracy.SETS:
        if title == "crowd":
            accuracy.show("held out by name, crowd", *crowd("web"))
        else:
            golds, rows = accuracy.golds(accuracy.labelled(title)[1]), by_name(title)
            scores, verdicts = accuracy.scored(golds, rows), accuracy.verdicts(golds, rows)
            accuracy.show(f"held out by name, {title}", scores, verdicts)
    for title in LEFT_OUT[1:]:
        pages, gold = accuracy.labelled(title)
        golds, rows = accuracy.golds(gold), clustered(list(inputs.read(pages)), title)
        accuracy.show(f"fitted without {title}", accuracy.scored(golds, rows), accuracy.verdicts(golds, rows))
    accuracy.show("incidents under one name", *crowd("incidents"))
    for label, (title, make) in shapes.SHAPES.items():
        accuracy.show(label, of_shape(title, make))


if __name__ == "__main__":
    report()
