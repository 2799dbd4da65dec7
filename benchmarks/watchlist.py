"""What a watchlist of 500,000 names costs beside one of 35: python benchmarks/watchlist.py

The pages are the `web` set, and each list holds its 35 names. `notable` is filled up with Wikipedia titles
that begin with a known given name, so pages spell many of them. `paired` pairs their given names and surnames
at random, so it has the same words and pages spell few of them.
"""

import gzip
import json
import os
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import chain, count
from multiprocessing import get_context
from pathlib import Path

from namesakes.intake.files import read_files
from namesakes.intake.mapping import load_mapping
from namesakes.intake.pages import read_pages
from namesakes.intake.text import page_text
from namesakes.names.lexicon import given_names, ordinary_words
from namesakes.names.mentions import find_mentions
from namesakes.names.name import parse_name
from namesakes.names.watchlist import Watchlist

SIZE = 500_000
ROUNDS = 2
LISTS = ("short", "paired", "notable")


def write_lists(data: Path, folder: Path) -> None:
    watched = [json.loads(line)["name"] for line in (data / "web.gold.jsonl").open()]
    with gzip.open(data / "wikipedia-titles.tsv.gz", "rt") as lines:
        titles = (line.partition("\t")[0].split() for line in lines)
        people = [
            " ".join(words).title()
            for words in titles
            if 1 < len(words) < 4
            and words[0] in given_names()
            and all(map(str.isalpha, words))
            and (len(words) == 2 or words[-1] not in ordinary_words())
        ]
    rng = random.Random(1)
    rng.shuffle(people)
    givens, families = (sorted({person.split()[at] for person in people}) for at in (0, -1))
    paired = (f"{rng.choice(givens)} {rng.choice(families)}" for _ in count())
    for title, others in zip(LISTS, ([], paired, people), strict=True):
        rows: dict[str, str] = {}
        for spelling in chain(watched, others):
            name = parse_name(spelling)
            rows.setdefault(name.key, name.spelling)
            if len(rows) == SIZE:
                break
        (folder / title).write_text("".join(f"{key}\t{spelling}\n" for key, spelling in rows.items()))


def measure(data: Path, listed: Path) -> dict[str, float]:
    start = time.process_time()
    watchlist = Watchlist((*line.rstrip("\n").split("\t"), ()) for line in listed.open())
    figures = {
        "names": len(watchlist),
        "build, CPU s": time.process_time() - start,
        "peak after build, MB": peak_megabytes(),
    }
    start, mapping = time.process_time(), load_mapping(None)
    records = read_files([data / "web.jsonl.gz"], datetime.now(UTC))
    pages = [(parse_name(p.names[0]), page_text(p).body) for r in records for p in read_pages(r, mapping)]
    figures["reading and parsing, ms a page"] = (time.process_time() - start) / len(pages) * 1e3
    jobs = {
        "find_mentions, ms a page": lambda name, text: find_mentions(text, name),
        "names_in, ms a page": lambda _, text: watchlist.names_in(text),
    }
    for title, job in jobs.items():
        figures[title] = min(cpu_per_page(job, pages) for _ in range(ROUNDS))
    figures["names found a page"] = sum(len(watchlist.names_in(text)) for _, text in pages) / len(pages)
    return figures


def cpu_per_page(job, pages) -> float:
    start = time.process_time()
    for page in pages:
        job(*page)
    return (time.process_time() - start) / len(pages) * 1e3


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1 << (20 if sys.platform == "darwin" else 10)
    )


def in_new_process(job, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


if __name__ == "__main__":
    data = Path(os.environ.get("NAMESAKES_TEST_REFERENCE", Path(__file__).parents[2] / "shared")) / "data"
    if not data.is_dir():
        sys.exit("Set NAMESAKES_TEST_REFERENCE to the folder of labelled sets and tools.")
    with tempfile.TemporaryDirectory() as folder:
        in_new_process(write_lists, data, Path(folder))
        results = [in_new_process(measure, data, Path(folder, title)) for title in LISTS]
    print(" " * 32 + "".join(f"{title:>10}" for title in LISTS))
    for row in results[0]:
        print(f"{row:32}" + "".join(f"{figures[row]:10.2f}" for figures in results))
