"""The default method's scores through the command line, on shuffled input, by the independent scorer."""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import select

from benchmarks import inputs
from benchmarks.measure import main
from namesakes.evaluate.corpus import read_set
from namesakes.methods.method import DEFAULT, load_method
from namesakes.methods.recipe import make_recipe
from namesakes.pipeline.weighter import recompute
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.tables import pages
from namesakes.store.writer import Writer
from tests.servers.process import NAMESAKES

SETS = ("incidents", "topics", "slavic", "web", "snippets", "news", "crowd")
SURE = 0.9


class Verdict(NamedTuple):
    url: str
    confidence: float
    is_alone: bool
    is_right: bool  # It is about its cluster's main person or, if it is alone, its person's only page.


def labelled(name):
    """A set's pages and its gold file."""
    if name == "crowd":
        return crowded("web")
    folder = inputs.reference("data")
    return folder / f"{name}.jsonl.gz", folder / f"{name}.gold.jsonl"


def crowded(name):
    """The same, with every name rewritten to one."""

    def make(path):
        path.mkdir(exist_ok=True)
        tool, source = inputs.reference("tools/crowd.py"), inputs.reference("data") / name
        subprocess.run([sys.executable, tool, source, path / "crowd"], check=True)

    folder = inputs.cached(f"crowd-of-{name}", make)
    return folder / "crowd.jsonl.gz", folder / "crowd.gold.jsonl"


def golds(path):
    return list(map(json.loads, path.read_text().splitlines()))


def exported(pages, *options):
    """Shuffle some pages, run them into a new database, and give the rows of its export."""
    lines = [json.dumps(page) + "\n" for page in pages]
    random.Random(0).shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        db = "--db", f"sqlite:///{folder}/namesakes.db"
        _output(NAMESAKES, "run", "-", *db, *options, input="".join(lines))
        return list(map(json.loads, _output(NAMESAKES, "export", *db).split("\n")[:-1]))


def scored(golds, rows):
    """Precision, recall and F."""
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "gold.jsonl"), Path(folder, "export.jsonl")
        for file, lines in zip(files, (golds, rows), strict=True):
            file.write_text("".join(json.dumps(line) + "\n" for line in lines))
        said = _output(sys.executable, inputs.reference("tools/score.py"), *files)
    assert said.endswith("missing pages 0\n"), said
    return tuple(map(float, re.findall(r"\d\.\d+", said)))


def page_marks(gold, rows):
    """By URL, the B-cubed precision and recall of each page of one name, which the scorer only averages."""
    whose = {url: people for (_, url), people in _whose([gold]).items()}
    cluster = {row["url"]: row["person_id"] for row in rows}
    sizes, marks = Counter(map(cluster.get, whose)), {}
    for url, people in whose.items():
        shared = Counter(other for person in people for other in set(gold["people"][person]))
        together = [other for other in shared if cluster[other] == cluster[url]]
        recall = sum(1 / shared[other] for other in together) / len(shared)
        marks[url] = len(together) / sizes[cluster[url]], recall
    return marks


def verdicts(golds, rows):
    """One for each labelled page."""
    whose, clusters = _whose(golds), defaultdict(list)
    sizes = Counter((name, person) for (name, _), people in whose.items() for person in people)
    for row in rows:
        clusters[row["person_id"]].append((row, whose.get((row["name"], row["url"]), ())))
    found = []
    for members in clusters.values():
        for chief, _ in Counter(person for _, people in members for person in people).most_common(1):
            for row, people in (member for member in members if member[1]):
                is_only = all(sizes[row["name"], person] == 1 for person in people)
                is_alone = len(members) == 1
                found.append(
                    Verdict(row["url"], row["confidence"], is_alone, is_only if is_alone else chief in people)
                )
    return found


def sure(verdicts):
    """Of the pages in clusters of two or more, the share that is sure, and of those the right."""
    together = [verdict for verdict in verdicts if not verdict.is_alone]
    confident = [verdict.is_right for verdict in together if verdict.confidence >= SURE]
    return len(confident) / len(together), fmean(confident)


def show(title, scores, verdicts=()):
    line = "{}: precision {:.3f}, recall {:.3f}, F {:.3f}".format(title, *scores)
    if verdicts:
        line += "; {:.0%} are sure, {:.1%} of them right".format(*sure(verdicts))
        for label, is_alone in ("together", False), ("alone", True):
            if some := [verdict for verdict in verdicts if verdict.is_alone == is_alone]:
                said, right = fmean(v.confidence for v in some), fmean(v.is_right for v in some)
                line += f"; {label}, said {said:.2f} and was {right:.2f}"
    print(line, flush=True)


def _whose(golds):
    whose = defaultdict(set)
    for gold in golds:
        for person, urls in enumerate(gold["people"]):
            for url in urls:
                whose[gold["name"], url].add(person)
    return whose


def _output(*command, input=None):
    return subprocess.run(command, input=input, check=True, capture_output=True, encoding="utf-8").stdout


def moving(name, size=20):
    """Of the pages under the names that a batch touches, the share whose ID changes but not by a merge."""
    recipe = make_recipe(load_method(DEFAULT))
    stream = [filing for each in read_set(*labelled(name)) for filing in each.pages.values() if filing]
    random.Random(0).shuffle(stream)
    db = Database.open(Settings(db="sqlite://"), create=True)
    writer, before, shares, filings = Writer(db, recipe, 1 << 30), {}, [], iter(stream)
    while batch := [recompute(filing, recipe) for filing in islice(filings, size)]:
        writer.add(batch)
        with db.read() as connection:
            now = {
                page: ids for page, *ids in connection.execute(select(*pages.c["id", "name_id", "person_id"]))
            }
        touched, alive = (
            {now[page][0] for page in now.keys() - before},
            {person for _, person in now.values()},
        )
        moves = Counter((old, now[page][1]) for page, (name_id, old) in before.items() if name_id in touched)
        # A retired ID redirects to whoever has most of its pages.
        heirs = {old: old if old in alive else new for (old, new), _ in reversed(moves.most_common())}
        if moves:
            shares.append(
                sum(count for (old, new), count in moves.items() if new != heirs[old]) / moves.total()
            )
        before = now
    db.close()
    return fmean(shares)


def largest_share(count=5000):
    """Of so many pages grown from `incidents` under one name, the share that the largest cluster holds."""
    rows = exported(inputs.read(inputs.grown(count, one_name=True, source="incidents")))
    return max(Counter(row["person_id"] for row in rows).values()) / len(rows)


def report(title, *options):
    for name in SETS:
        pages, gold = labelled(name)
        rows = exported(inputs.read(pages), *options)
        show(f"{title}, {name}", scored(golds(gold), rows), verdicts(golds(gold), rows))


def installed(_):
    report("as installed")


def heavy(_):
    report(
        "with the dictionary and NER", "--concepts", inputs.dictionary(), "--ner-model", inputs.ner_model()
    )


def grown(_):
    print(f"incidents grown to 5,000 pages of one name: the largest cluster holds {largest_share():.2%}")


def stability(_):
    for name in ("web", "crowd"):
        print(
            f"{name} in batches of 20: {moving(name):.2%} of pages change ID in an average batch", flush=True
        )


if __name__ == "__main__":
    main(__doc__, installed, heavy, grown, stability)
