"""What a watchlist of 500,000 names costs `watch add` and `run`, beside one of 35.

The pages are `web` without its `name` fields, and each list holds its 35 names. `notable` is filled up with
Wikipedia titles that begin with a known given name, so pages spell many of them. `paired` pairs their given
names and surnames at random, so it has the same words and pages spell few of them.
"""

import json
import random
import shutil
import sqlite3
import tempfile
from contextlib import closing
from itertools import chain, count, islice
from pathlib import Path

from isal import igzip

from benchmarks import inputs
from benchmarks.inputs import WEB_PAGES
from benchmarks.measure import main, measure, medians
from namesakes.names.lexicon import given_names, ordinary_words
from namesakes.names.name import parse_name
from tests.servers.process import NAMESAKES

SIZE = 500_000


def people():
    with igzip.open(inputs.reference("data/wikipedia-titles.tsv.gz"), "rt") as lines:
        titles = [
            " ".join(words).title()
            for words in (line.partition("\t")[0].split() for line in lines)
            if 1 < len(words) < 4
            and words[0] in given_names()
            and all(map(str.isalpha, words))
            and (len(words) == 2 or words[-1] not in ordinary_words())
        ]
    return random.Random(1).sample(titles, len(titles))


def write_list(kind, path):
    spellings = [json.loads(line)["name"] for line in inputs.reference("data/web.gold.jsonl").open()]
    if kind == "notable":
        spellings += people()
    elif kind == "paired":
        rng, known = random.Random(1), people()
        givens, families = (sorted({person.split()[at] for person in known}) for at in (0, -1))
        spellings = chain(spellings, (f"{rng.choice(givens)} {rng.choice(families)}" for _ in count()))
    names = {}
    for name in map(parse_name, spellings):
        names.setdefault(name.key, name.spelling)
        if len(names) == SIZE:
            break
    path.write_text("".join(f"{spelling}\n" for spelling in names.values()))


def listed(kind):
    return inputs.cached(f"names-{kind}.txt", lambda path: write_list(kind, path))


def run(pages, watching, filed):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(watching, folder, dirs_exist_ok=True)
        cost = measure(NAMESAKES, "run", pages, folder=folder)
        with closing(sqlite3.connect(Path(folder, "namesakes.db"))) as db:
            [[filed[watching.name, pages]]] = db.execute("select count(*) from current_clusters")
    return cost


def beside_short(kind, runs):
    """Start-up is a run on one page, and is taken off."""
    pages = inputs.nameless()
    first = inputs.written("web-nameless-first", islice(inputs.read(pages), 1))
    with tempfile.TemporaryDirectory() as top:
        folders, filed = [Path(top, "short"), Path(top, kind)], {}
        for folder in folders:
            folder.mkdir()
            adding = measure(NAMESAKES, "watch", "add", "--file", listed(folder.name), folder=folder)
            print(f"watch add, {folder.name}: {adding.cpu:.1f} CPU s, {adding.megabytes:.0f} MB", flush=True)
        jobs = (lambda p=path, f=folder: run(p, f, filed) for folder in folders for path in (first, pages))
        costs = medians(runs, *jobs)
    paces = []
    for name, start, whole in zip(("short", kind), costs[::2], costs[1::2], strict=True):
        paces.append((whole.cpu - start.cpu) / (WEB_PAGES - 1) * 1000)
        print(
            f"run, {name}: start-up {start.cpu:.1f} CPU s, then {paces[-1]:.2f} ms and "
            f"{filed[name, pages] / WEB_PAGES:.1f} names a page, {whole.megabytes:.0f} MB; "
            f"ratio {paces[-1] / paces[0]:.2f}"
        )


def paired(runs):
    beside_short("paired", runs)


def notable(_):
    beside_short("notable", 1)


if __name__ == "__main__":
    main(__doc__, paired, notable)
