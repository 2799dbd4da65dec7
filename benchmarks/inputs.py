"""The pages that benchmarks read. Those that take minutes to make are kept in the user's cache."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

from isal import igzip

from tests.servers.process import NAMESAKES

REFERENCE = Path(os.environ.get("NAMESAKES_TEST_REFERENCE", Path(__file__).parents[2] / "shared"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "namesakes" / "benchmarks"
WEB_PAGES = 2375


def reference(path):
    if not (REFERENCE / path).exists():
        sys.exit(
            f"There is no {REFERENCE / path}: set NAMESAKES_TEST_REFERENCE to the labelled sets and tools."
        )
    return REFERENCE / path


def web():
    return reference("data/web.jsonl.gz")


def read(path):
    with igzip.open(path) as lines:
        yield from map(json.loads, lines)


def cached(name, make):
    """A file that `make` writes, given its path, unless it is there already."""
    if not (CACHE / name).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        make(CACHE / f"partial-{name}")
        (CACHE / f"partial-{name}").rename(CACHE / name)
    return CACHE / name


def written(name, pages):
    def make(path):
        with igzip.open(path, "wt") as file:
            file.writelines(json.dumps(page) + "\n" for page in pages)

    return cached(f"{name}.jsonl.gz", make)


def nameless():
    """The pages of `web` without their `name`."""
    pages = ({key: value for key, value in page.items() if key != "name"} for page in read(web()))
    return written("web-nameless", pages)


def grown(count, one_name=False, source="web"):
    """Distinct pages of the sizes and shapes of a set, with other words, names and hosts."""

    def pages():
        command = [sys.executable, reference("tools/grow.py"), REFERENCE / "data" / source, str(count)]
        with subprocess.Popen(command + ["--one-name"] * one_name, stdout=subprocess.PIPE) as grow:
            yield from map(json.loads, grow.stdout)
        assert grow.returncode == 0

    return written(f"{'one-name' if one_name else 'grown'}-{source}-{count}", pages())


def shuffled(count):
    """The same pages as a broad crawl finds them, with its names mixed."""

    def make(path):
        with igzip.open(grown(count)) as source, igzip.open(path, "wb") as file:
            file.writelines(random.Random(1).sample(source.readlines(), count))

    return cached(f"shuffled-{count}.jsonl.gz", make)


def dictionary():
    titles = reference("data/wikipedia-titles.tsv.gz")
    command = [NAMESAKES, "concepts", "build", titles, "--output"]
    return cached("titles.dict", lambda path: subprocess.run([*command, path], check=True))


def ner_model():
    return os.environ.get("NAMESAKES_TEST_NER_MODEL", "en_core_web_sm")
