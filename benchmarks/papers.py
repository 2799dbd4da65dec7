"""Repeat the experiments of Long and Shi and of DAEDALUS on labelled sets.

    python -m benchmarks.papers DATA --concepts FILE --ner-model MODEL [--update docs/papers.md]

DATA holds web, snippets and news, each as SET.jsonl.gz and SET.gold.jsonl.
"""

import argparse
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace

from namesakes.evaluate.corpus import read_set
from namesakes.evaluate.report import shapes_table, table, uir_table
from namesakes.evaluate.training import examples_of, fit
from namesakes.evaluate.trials import Trial, baseline, run_trials, sweep
from namesakes.methods.method import load_method
from namesakes.methods.recipe import choose_recipe, make_recipe
from namesakes.settings import Settings
from namesakes.text import entities

SETS = ("web", "snippets", "news")
FOLDS = 3
RUNS = ("yhbj-1", "yhbj-2", "yhbj-3")
GRID = {*(step / 100 for step in (*range(2, 20), *range(20, 42, 2)))}
UNITS = {
    "Words": (False, False),
    "Words and entities": (True, False),
    "Words and concepts": (False, True),
    "All": (True, True),
}


def vary(method, **sections):
    return replace(method, **{key: replace(getattr(method, key), **to) for key, to in sections.items()})


def variants():
    """By table and row. As in the paper, the weightings are tried on words and concepts under overlap."""
    base = load_method("yhbj-2")
    plain = vary(base, weighting={"query": "none", "content": False})
    return {
        "units": {
            f"{label}, {measure}": vary(
                plain, units={"entities": named, "concepts": concepts}, similarity={"measure": measure}
            )
            for label, (named, concepts) in UNITS.items()
            for measure in ("cosine", "overlap")
        },
        "functions": {"TF-IDF alone": plain}
        | {function: vary(plain, weighting={"query": function}) for function in ("f1", "f2", "f3")},
        "models": {
            "TF-IDF alone": plain,
            "Query": vary(base, weighting={"content": False}),
            "Content": vary(base, weighting={"query": "none"}),
            "Both": base,
        },
        "runs": {
            "long-shi, words alone": vary(
                load_method("long-shi"), units={"entities": False, "concepts": False}
            ),
            "long-shi, all units": load_method("long-shi"),
        }
        | {run: load_method(run) for run in RUNS},
    }


def held_out(corpora, folder):
    """Each fold's names by set, with a content model that was fitted on all the other names."""
    names = [(name, labelled) for name, corpus in corpora.items() for labelled in corpus]
    for fold in range(FOLDS):
        known = [labelled for number, (_, labelled) in enumerate(names) if number % FOLDS != fold]
        model = folder / f"{fold}.json"
        fitted = fit(examples_of(known, make_recipe(load_method("long-shi")))).fitted
        model.write_bytes(msgspec.json.encode(fitted))
        for name in corpora:
            if held := [labelled for origin, labelled in names[fold::FOLDS] if origin == name]:
                yield name, held, str(model)


def long_shi(corpora, concepts, ner_model):
    tables = variants()
    methods = list({replace(m, name=""): None for rows in tables.values() for m in rows.values()})
    thresholds = sorted(GRID | {method.clustering.threshold for method in methods})
    trials = defaultdict(lambda: Trial(""))
    with TemporaryDirectory() as folder:
        for name, held, model in held_out(corpora, Path(folder)):
            print(f"{len(held)} names of {name}", file=sys.stderr)
            recipes = [
                make_recipe(vary(m, weighting={"content_model": model}), concepts, ner_model) for m in methods
            ]
            for method, swept in zip(methods, sweep(held, recipes, thresholds), strict=True):
                for threshold, trial in swept.items():
                    trials[method, name, threshold].answers |= trial.answers

    def row(label, method, tuned):
        means = {(s, t): trials[replace(method, name=""), s, t].mean for s in SETS for t in thresholds}
        best = {s: max(thresholds, key=lambda t: means[s, t].f) for s in SETS}
        at = best["web"] if tuned else method.clustering.threshold
        others = (f"{means[s, at].f:.3f} ({means[s, best[s]].f:.3f})" for s in SETS[1:])
        return [label, f"{at:g}", f"{means['web', at].f:.3f}", f"{means['web', at].purity_f:.3f}", *others]

    header = ["", "Threshold", "`web`", "`web`, purity F", "`snippets`", "`news`"]
    return {
        key: table(header, [row(label, method, key != "runs") for label, method in rows.items()])
        for key, rows in tables.items()
    }


def daedalus(corpora):
    recipes = [make_recipe(load_method(f"daedalus-{run}")) for run in (1, 2, 3, 4)]
    recipes += [
        make_recipe(
            replace(vary(recipes[run - 1].method, clustering={"distance": to}), name=f"daedalus-{run}, {to}")
        )
        for to, run in (("euclidean", 3), ("euclidean", 4), ("dissimilarity", 3))
    ]
    found = {
        name: [baseline(corpus, "all-in-one"), baseline(corpus, "one-in-one"), *run_trials(corpus, recipes)]
        for name, corpus in corpora.items()
    }
    rows = [
        [web.method, *(f"{figure:.3f}" for figure in (*web.mean[:3], snippets.mean.f, news.mean.f))]
        for web, snippets, news in zip(*found.values(), strict=True)
    ]
    return {
        "daedalus": table(["", "`web`, P", "`web`, R", "`web`, F", "`snippets`, F", "`news`, F"], rows),
        "shapes": shapes_table(found["web"][2:]),
        "uir": uir_table(found["web"][:6]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--concepts", required=True)
    parser.add_argument("--ner-model", default="en_core_web_sm")
    parser.add_argument("--update", type=Path, help="a page in which to replace the marked tables")
    args = parser.parse_args()
    given = choose_recipe(Settings(method="long-shi", concepts=args.concepts, ner_model=args.ner_model))
    # Several variants ask for the entities of the same passages, and NER is most of the work.
    entities.find_entities = cache(entities.find_entities)

    corpora = {name: read_set(args.data / f"{name}.jsonl.gz") for name in SETS}
    tables = long_shi(corpora, given.concepts, given.ner_model) | daedalus(corpora)
    for key, text in tables.items():
        print(f"\n{key}\n\n{text}")
    if args.update:
        marked = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")
        page = marked.sub(lambda mark: f"{mark[1]}{tables[mark[2]]}\n", args.update.read_text("utf-8"))
        args.update.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
