"""Fit the default method's terms, and score the fitting on what it has not seen: python -m tools.fit_default

It prints the three tables of data/methods.toml, the held-out figures, and what each ingredient adds.
"""

import math
import random
from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks import inputs
from benchmarks.accuracy import SETS, SURE, labelled
from namesakes.cluster.index import Index
from namesakes.cluster.odds import OddsLinkage, confidence_features
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.evaluate.corpus import read_set
from namesakes.extract.context import find_contexts
from namesakes.extract.document import Document
from namesakes.messages import Context
from namesakes.methods.method import DEFAULT, Confidence, load_method
from namesakes.methods.recipe import make_recipe
from namesakes.weigh.nearness import weigh_contexts

METHOD, FOLDS = load_method(DEFAULT), 5
START = {"far_from_name": -0.5, "far_from_mention": -0.5} | dict.fromkeys(
    ("same_line", "line_length", "capital", "pair", "capital_pair", "number_pair"), 0.5
)
# A logistic fit of the odds does not carry over to crowded names, so three are chosen from a grid. Its
# last axis is the similarity at which two pages under the rarest name merge: everyday words give up to 0.04.
GRID = [
    replace(
        METHOD.clustering.odds,
        clusters=clusters,
        commonness=commonness,
        constant=round(0.4 - 1.7 * math.log(least) - clusters * math.log(12) + 2 * commonness, 2),
    )
    for clusters, commonness, least in product([-0.2, -0.35, -0.5], [-0.2, -0.35, -0.5], [0.04, 0.045, 0.05])
]
SHARES = {"web": 1, "snippets": 1, "news": 0.3, "crowd": 0.3, "small": 0.3, "mixed": 0.1}  # of a fit


class Page(NamedTuple):
    key: bytes
    context: Context
    source: str  # its set; a page of `crowd` is one of `web`
    fold: int  # of its real name
    people: frozenset[int]


class Task:
    """Some pages to cluster as one name."""

    def __init__(self, kind, pages):
        self.kind, self.pages = kind, sorted({page.key: page for page in pages}.values(), key=lambda p: p.key)
        self.seen = {page.source for page in pages} | {page.fold for page in pages}
        self.scored = np.flatnonzero([bool(page.people) for page in self.pages])
        people = sorted(set().union(*(page.people for page in pages)))
        self.gold = np.array([[p in self.pages[n].people for p in people] for n in self.scored], np.float32)
        self.shared = self.gold @ self.gold.T

    def vectors(self, method):
        return weigh_contexts([page.context for page in self.pages], method)


class Linked:
    """A task's similarities under one method, to be linked under any odds."""

    def __init__(self, task, method, alter=lambda vector: vector):
        self.task, self._method, self._index = task, method, Index(method.similarity)
        vectors = {
            page.key: alter(vector) for page, vector in zip(task.pages, task.vectors(method), strict=True)
        }
        self._edges = OddsLinkage(method).graph(self._index, self._index.update(vectors))

    def link(self, odds):
        return OddsLinkage(varied(self._method, clustering={"odds": odds})).link(
            self._index, self._edges, UNCONSTRAINED
        )

    def bcubed(self, odds):
        """Each scored page's extended B-cubed precision and recall."""
        labels, shared = self.link(odds)[0].labels[self.task.scored], self.task.shared
        right = (labels[:, None] == labels) & (shared > 0)
        recall = (right / np.maximum(shared, 1)).sum(1) / (shared > 0).sum(1)
        return np.column_stack([right.sum(1) / np.bincount(labels)[labels], recall])

    def verdicts(self, odds):
        """For each scored page in a cluster: the confidence's features, and if it is the main person's."""
        clusters, evidence = self.link(odds)
        scored, gold, labels = self.task.scored, self.task.gold, clusters.labels[self.task.scored]
        main = ((labels[:, None] == labels) @ gold).argmax(1)
        rows = np.column_stack(
            [confidence_features(clusters, evidence)[scored], gold[range(len(main)), main]]
        )
        return rows[np.bincount(clusters.labels)[labels] > 1]


def varied(method, **sections):
    return replace(
        method, **{name: replace(getattr(method, name), **keys) for name, keys in sections.items()}
    )


def with_terms(terms):
    """`idf` and `phrase` are set and not fitted: docs/accuracy.md says why."""
    nearness = replace(METHOD.weighting.nearness, **dict(zip(START, map(float, terms), strict=True)))
    return varied(METHOD, weighting={"nearness": nearness})


def read_tasks():
    """Each real name; a few pages of each; names of `snippets` mixed; and `crowd` less each fold in turn."""
    recipe, chance, tasks, folds = make_recipe(METHOD), random.Random(0), [], {}
    web, crowd = (inputs.read(labelled(name)[0]) for name in ("web", "crowd"))
    real_names = {theirs["url"]: ours["name"] for ours, theirs in zip(web, crowd, strict=True)}
    for kind in SETS:
        for number, name in enumerate(read_set(*labelled(kind))):
            folds[name.name] = number % FOLDS if kind != "news" else -1
            pages = [
                Page(
                    filing.url_key,
                    *find_contexts([Document.unpack(filing.document)], recipe),
                    "web" if kind == "crowd" else kind,
                    folds[real_names[url] if kind == "crowd" else name.name],
                    frozenset(1000 * number + n for n, urls in enumerate(name.people) if url in urls),
                )
                for url, filing in name.pages.items()
                if filing
            ]
            tasks.append(Task(kind, pages))
            if kind != "crowd" and len(known := [page for page in pages if page.people]) > 8:
                tasks.append(Task("small", chance.sample(known, 8)))
    for fold in range(FOLDS):
        mixed = [
            page for task in tasks if task.kind == "snippets" and fold in task.seen for page in task.pages
        ]
        tasks += [Task("mixed", mixed), Task("crowd", [page for page in pages if page.fold != fold])]
    return tasks


class Pairs:
    """A name's loss: logistic in the log cosine of each pair from two sites, with a bias of its own.

    A weight's logarithm is all but linear in the terms, so the product's slopes at START stand in for it.
    """

    def __init__(self, task):
        def flat(terms):
            every = task.vectors(with_terms(terms))
            vectors = [every[n] for n in task.scored]
            units = np.concatenate([vector.hashes for vector in vectors])
            rows = np.repeat(np.arange(len(vectors), dtype=np.uint64), [len(v.hashes) for v in vectors])
            return rows, units, np.log(np.concatenate([vector.weights for vector in vectors]))

        start = np.array([*START.values()])
        rows, units, self._logs = flat(start)
        self._slopes = np.zeros((len(units), len(start)))
        for term, nudge in enumerate(0.001 * np.eye(len(start))):
            nudged_rows, nudged_units, logs = flat(start + nudge)
            _, here, there = np.intersect1d(units + rows, nudged_units + nudged_rows, return_indices=True)
            self._slopes[here, term] = (logs[there] - self._logs[here]) / 0.001
        _, which, counts = np.unique(units, return_inverse=True, return_counts=True)
        self._rows, self._met = rows.astype(int), counts[which] > 1
        self._cells = self._rows[self._met], np.unique(which[self._met], return_inverse=True)[1]
        self._same = task.shared > 0
        sites = np.array([task.pages[n].context.traits.site for n in task.scored], np.uint64)
        stake = self._same.sum(1) ** -0.5  # so that one famous person does not outweigh the rest
        self._stakes = np.outer(stake, stake) * (sites[:, None] != sites) / (10 * len(sites) ** 0.5)
        self._stakes *= 4 if task.kind == "news" else 1  # its only name

    def loss(self, moves, steepness):
        """With its gradient in the terms and the steepness."""
        rows, stakes, size = self._rows, self._stakes, len(self._same)
        weights = np.exp(self._logs + self._slopes @ moves)
        weights /= np.sqrt(np.bincount(rows, weights**2, size))[rows]
        matrix = np.zeros((size, self._cells[1].max(initial=0) + 1))
        matrix[self._cells] = weights[self._met]
        cosines = matrix @ matrix.T + 0.02
        logs, bias = np.log(cosines / 0.08), 0
        for _ in range(8):  # Newton's method
            chances = expit(steepness * logs + bias)
            errors = stakes * (chances - self._same)
            bias -= np.clip(
                (errors.sum() + 0.02 * bias) / ((stakes * chances * (1 - chances)).sum() + 0.02), -1, 1
            )
        odds, pulls = steepness * logs + bias, np.zeros(len(rows))
        pulls[self._met] = (2 * steepness * errors / cosines @ matrix)[self._cells]
        pulls = weights * (pulls - weights * np.bincount(rows, pulls * weights, size)[rows])
        loss = (stakes * (np.logaddexp(0, odds) - self._same * odds)).sum() + 0.01 * bias**2
        return np.array([loss, *(pulls @ self._slopes), (errors * logs).sum()])


def fit_terms(pairs):
    def objective(point):
        total = sum(name.loss(point[:-1], point[-1]) for name in pairs)
        return total[0] + 0.03 * point[:-1] @ point[:-1], total[1:] + np.append(0.06 * point[:-1], 0)

    moves = minimize(objective, [0] * len(START) + [2], jac=True, method="L-BFGS-B", tol=1e-6).x[:-1]
    return with_terms(np.round(np.add(moves, [*START.values()]), 2))


def summary(pages):
    precision, recall = pages.mean(0)
    return precision, recall, 2 * precision * recall / (precision + recall)


def shares(tasks):
    kinds = [task.kind for task in tasks]
    return np.array([SHARES[kind] / kinds.count(kind) for kind in kinds])


def fit_odds(tasks, grid_scores):
    """The best F, less half of what recall is above precision in any kind of task."""
    merit = 0
    for kind in {task.kind for task in tasks}:
        precision, recall, f = np.mean([grid_scores[task] for task in tasks if task.kind == kind], 0).T
        merit += SHARES[kind] * (f - np.maximum(recall - precision, 0) / 2)
    return GRID[np.argmax(merit)]


def fit_confidence(linked, odds):
    rows = [each.verdicts(odds) for each in linked]
    stakes = shares([each.task for each in linked]) / [len(each.task.scored) for each in linked]
    stakes, rows = stakes.repeat(list(map(len, rows))), np.concatenate(rows)
    model = LogisticRegression(fit_intercept=False, tol=1e-8).fit(
        rows[:, :-1], rows[:, -1], stakes / stakes.mean()
    )
    return model.coef_[0].round(2)


def show(title, scores):
    cells = (
        " / ".join(f"{x:.3f}" for x in np.mean(scores[kind], 0)) if kind in scores else "" for kind in SETS
    )
    print("|", " | ".join([title, *cells]), "|", flush=True)


def ablate(tasks, method):
    def traits(**keys):
        return lambda vector: replace(vector, traits=replace(vector.traits, **keys))

    def odds(**keys):
        return varied(method, clustering={"odds": replace(method.clustering.odds, **keys)})

    def terms(**keys):
        return varied(method, weighting={"nearness": replace(method.weighting.nearness, **keys)})

    fitted = method.clustering.odds
    for title, arguments in {
        "As fitted": [method],
        "No nearness": [terms(far_from_name=0, far_from_mention=0, same_line=0)],
        "No line length": [terms(line_length=0)],
        "No capitals": [terms(capital=0, capital_pair=0)],
        "No pairs": [varied(method, units={"pairs": False})],
        "No floor under the norm": [varied(method, similarity={"least_norm": 0})],
        "No templates": [varied(method, similarity={"templates": False})],
        "No copies": [varied(method, similarity={"copy": 1})],
        "No conflicting facts": [odds(conflict=0)],
        "No rule for lists of bearers": [method, traits(several=False)],
        "No commonness": [odds(commonness=0)],
        "Always as if 50 clusters": [
            odds(clusters=0, constant=fitted.constant + fitted.clusters * math.log(60))
        ],
        "Stress: every name as common as any": [method, traits(commonness=1.5)],
    }.items():
        scores = defaultdict(list)
        for task in tasks:
            scores[task.kind].append(summary(Linked(task, *arguments).bcubed(arguments[0].clustering.odds)))
        show(title, scores)


def main():
    tasks = read_tasks()
    real = [task for task in tasks[: -2 * FOLDS] if task.kind in SETS]
    pairs = {task: Pairs(task) for task in real if task.kind != "crowd"}
    method = fit_terms(pairs.values())
    linked = {task: Linked(task, method) for task in tasks}
    grid_scores = {task: [summary(linked[task].bcubed(odds)) for odds in GRID] for task in tasks}

    def fit(unseen=None):
        known = [task for task in tasks if unseen not in task.seen]
        odds = fit_odds(known, grid_scores)
        return (
            fit_terms([pairs[t] for t in known if t in pairs]),
            odds,
            fit_confidence([linked[t] for t in known], odds),
        )

    method, odds, confidence = fit()
    tables = (
        method.weighting.nearness,
        odds,
        Confidence(**dict(zip(Confidence.__struct_fields__, confidence, strict=True))),
    )
    for section, table in zip(
        ("weighting.nearness", "clustering.odds", "clustering.confidence"), tables, strict=True
    ):
        print(
            f"[default.{section}]",
            *(f"{key} = {value}" for key, value in asdict(table).items()),
            "",
            sep="\n",
        )

    print("| Precision / recall / F |", " | ".join(SETS), "|")
    for title, parts in ("By name", range(FOLDS)), ("By set", SETS[:3]):
        scores, crowd, verdicts = defaultdict(list), [], []
        for unseen in parts:
            held, held_odds, confidence = fit(unseen)
            for task in (task for task in real if unseen in task.seen):
                pages = (fresh := Linked(task, held)).bcubed(held_odds)
                if task.kind == "crowd":  # all of it is clustered, and the unseen names' pages are scored
                    crowd.append(pages[[unseen in (task.pages[n].fold, "web") for n in task.scored]])
                else:
                    scores[task.kind].append(summary(pages))
                if task.kind == "web":
                    verdicts += [(expit(row[:-1] @ confidence), row[-1]) for row in fresh.verdicts(held_odds)]
        show(title, scores | {"crowd": [summary(np.concatenate(crowd))]})
        right = [right for chance, right in verdicts if chance >= SURE]
        print(f"  web: {len(right) / len(verdicts):.0%} are sure, and {np.mean(right):.1%} of them right")
    ablate(real, varied(method, clustering={"odds": odds}))


if __name__ == "__main__":
    main()
