"""Each feature's time and memory at ten times the names, the pages of a name, and the page size."""

import base64
import gzip
import json
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import NAMESAKES, main, measure

PAGES = 240
NAME = "Robin Ashdown"


def pages(count):
    return islice(inputs.read(inputs.grown(20_020, one_name=True)), count)


def shapes():
    """A page alone shows the start-up, which is taken off the others."""

    def repeated(page):
        html = base64.b64decode(page.get("html_base64", "")) * 10
        return page | {"html_base64": base64.b64encode(html).decode()}

    others = [NAME, *(NAME + letter for letter in "abcdefghi")]
    renamed = (_renamed(page, name) for name in others for page in pages(PAGES))
    return {
        "start": inputs.written("growth-start", pages(1)),
        "base": inputs.written("growth-base", pages(PAGES)),
        "names": inputs.written("growth-names", renamed),
        "pages": inputs.written("growth-pages", pages(10 * PAGES)),
        "size": inputs.written("growth-size", map(repeated, pages(PAGES))),
    }


def _renamed(page, name):
    old, new = NAME.split()[1], name.split()[1]
    html = base64.b64decode(page.get("html_base64", "")).replace(old.encode(), new.encode())
    return page | {"name": name, "html_base64": base64.b64encode(html).decode()}


def costs(path):
    with tempfile.TemporaryDirectory() as folder:
        urls = {}
        for page in inputs.read(path):
            urls.setdefault(page["name"], set()).add(page["url"])
        gold = Path(folder, "gold.jsonl")
        people = ({"name": name, "people": [sorted(each)], "discarded": []} for name, each in urls.items())
        gold.write_text("".join(json.dumps(each) + "\n" for each in people))
        commands = {
            "run": ["run", path],
            "export": ["export"],
            "match": ["match", NAME, "professor of classics"],
            "explain": ["explain", 1],
            "reindex": ["reindex", "--method", "long-shi"],
            "long-shi": ["run", path, "--method", "long-shi", "--db", "sqlite:///long-shi.db"],
            "k-medoids": ["run", path, "--method", "k-medoids", "--db", "sqlite:///k-medoids.db"],
            "evaluate": ["evaluate", path, "--gold", gold],
        }
        return {feature: measure(NAMESAKES, *command, folder=folder) for feature, command in commands.items()}


def show(feature, start, by_shape):
    cells = (
        f"{shape} {cost.cpu - start.cpu:.2f} s, {cost.megabytes:.0f} MB" for shape, cost in by_shape.items()
    )
    print(f"{feature}: {'; '.join(cells)}", flush=True)


def features(_):
    found = {shape: costs(path) for shape, path in shapes().items()}
    for feature, start in found.pop("start").items():
        show(feature, start, {shape: each[feature] for shape, each in found.items()})


def dictionary(_):
    def build(count):
        def make(path):
            with gzip.open(inputs.reference("data/wikipedia-titles.tsv.gz")) as lines:
                path.write_bytes(b"".join(islice(lines, count + 1)))

        titles = inputs.cached(f"titles-{count}.tsv", make)
        return measure(NAMESAKES, "concepts", "build", titles, "--output", "built.dict")

    show("concepts build", build(100), {f"{count:,} titles": build(count) for count in (300_000, 3_000_000)})


if __name__ == "__main__":
    main(__doc__, features, dictionary)
