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

from isal import igzip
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

SETS = ("web", "snippets", "news", "crowd")
SURE = 0.9


def labelled(name):
    """A set's pages and its gold file."""
    folder = inputs.reference("data")
    if name == "crowd":

        def make(path):
            path.mkdir(exist_ok=True)
            subprocess.run(
                [sys.executable, inputs.reference("tools/crowd.py"), folder / "web", path / name], check=True
            )

        folder = inputs.cached(name, make)
    return folder / f"{name}.jsonl.gz", folder / f"{name}.gold.jsonl"


def exported(name, folder, *options):
    """Shuffle a set, run it into a new database, and export that to a file."""
    with igzip.open(labelled(name)[0]) as file:
        lines = list(file)
    random.Random(0).shuffle(lines)
    db, export = ("--db", f"sqlite:///{folder}/{name}.db"), Path(folder, f"{name}.jsonl")
    subprocess.run(
        [NAMESAKES, "run", "-", *db, *options], input=b"".join(lines), check=True, capture_output=True
    )
    with export.open("wb") as file:
        subprocess.run([NAMESAKES, "export", *db], stdout=file, check=True)
    return export


def scored(name, export):
    """Precision, recall and F."""
    command = [sys.executable, inputs.reference("tools/score.py"), labelled(name)[1], export]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert said.endswith("missing pages 0\n"), said
    return tuple(map(float, re.findall(r"\d\.\d+", said)))


def sure(name, export):
    """Of the scored pages in clusters of two or more, the share that is sure, and of those the right."""
    whose, clusters = defaultdict(list), defaultdict(list)
    for gold in map(json.loads, labelled(name)[1].read_text().splitlines()):
        for person, urls in enumerate(gold["people"]):
            for url in urls:
                whose[gold["name"], url].append(person)
    for row in map(json.loads, export.read_text().splitlines()):
        clusters[row["person_id"]].append((row["confidence"], whose[row["name"], row["url"]]))
    verdicts = []
    for rows in clusters.values():
        if len(rows) > 1:
            for person, _ in Counter(person for _, people in rows for person in people).most_common(1):
                verdicts += [(confidence >= SURE, person in people) for confidence, people in rows if people]
    return fmean(is_sure for is_sure, _ in verdicts), fmean(right for is_sure, right in verdicts if is_sure)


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


def report(title, *options):
    with tempfile.TemporaryDirectory() as folder:
        for name in SETS:
            export = exported(name, folder, *options)
            scores = "precision {:.3f}, recall {:.3f}, F {:.3f}".format(*scored(name, export))
            share, right = sure(name, export)
            print(f"{title}, {name}: {scores}; {share:.0%} are sure, {right:.1%} of them right", flush=True)


def installed(_):
    report("as installed")


def heavy(_):
    report(
        "with the dictionary and NER", "--concepts", inputs.dictionary(), "--ner-model", inputs.ner_model()
    )


def stability(_):
    for name in ("web", "crowd"):
        print(
            f"{name} in batches of 20: {moving(name):.2%} of pages change ID in an average batch", flush=True
        )


if __name__ == "__main__":
    main(__doc__, installed, heavy, stability)
