"""Each feature's time and memory at ten times the names, the pages of a name, and the page size."""

import base64
import gzip
import json
import tempfile
from contextlib import ExitStack
from functools import partial
from itertools import islice
from statistics import median
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from benchmarks import inputs
from benchmarks.measure import main, measure, medians, seconds, served
from namesakes import Namesakes
from tests.servers.process import NAMESAKES

PAGES = 240
NAME, FACTS = "Robin Ashdown", "professor of classics"


def pages(count):
    return islice(inputs.read(inputs.grown(20_020, one_name=True)), count)


def edited(page, edit, name=NAME):
    html = edit(base64.b64decode(page.get("html_base64", "")))
    return page | {"name": name, "html_base64": base64.b64encode(html).decode()}


def renamed(page, ending):
    surname = NAME.split()[1].encode()
    return edited(page, lambda html: html.replace(surname, surname + ending.encode()), NAME + ending)


def shapes():
    """The base, and three ways to make it ten times as large."""
    return {
        "base": inputs.written("growth-base", pages(PAGES)),
        "names": inputs.written(
            "growth-names", (renamed(p, e) for e in ["", *"abcdefghi"] for p in pages(PAGES))
        ),
        "pages": inputs.written("growth-pages", pages(10 * PAGES)),
        "size": inputs.written("growth-size", (edited(p, lambda html: html * 10) for p in pages(PAGES))),
    }


def show(feature, times, megabytes=None):
    """The base's time, then each larger shape's as a ratio to it."""
    base, *larger = times.items()
    cells = [f"{1000 * base[1]:.1f} ms", *(f"{shape} ×{time / base[1]:.1f}" for shape, time in larger)]
    print(
        f"{feature}: {'; '.join(cells)}" + (f"; at most {megabytes:.0f} MB" if megabytes else ""), flush=True
    )


def show_beyond(feature, start, costs):
    times = {shape: cost.cpu - start.cpu for shape, cost in costs.items()}
    show(feature, times, max(cost.megabytes for cost in costs.values()))


def clustering_costs(path, runs):
    urls = {}
    for page in inputs.read(path):
        urls.setdefault(page["name"], set()).add(page["url"])
    people = ({"name": name, "people": [sorted(each)]} for name, each in urls.items())

    def reindex():
        with tempfile.TemporaryDirectory() as folder:
            measure(NAMESAKES, "run", path, folder=folder)
            return measure(NAMESAKES, "reindex", "--method", "long-shi", folder=folder)

    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as gold:
        print(*map(json.dumps, people), sep="\n", file=gold, flush=True)
        jobs = {
            f"run, {method}": partial(measure, NAMESAKES, "run", path, "--method", method)
            for method in ("default", "long-shi", "k-medoids")
        }
        jobs |= {
            "reindex": reindex,
            "evaluate": partial(measure, NAMESAKES, "evaluate", path, "--gold", gold.name),
        }
        return dict(zip(jobs, medians(runs, *jobs.values()), strict=True))


def clustering(runs):
    """CPU beyond the start-up, which a run on one page shows. The large shapes are run once."""
    starts = clustering_costs(inputs.written("growth-start", pages(1)), runs)
    found = {
        shape: clustering_costs(path, runs if shape == "base" else 1) for shape, path in shapes().items()
    }
    for feature, start in starts.items():
        show_beyond(feature, start, {shape: costs[feature] for shape, costs in found.items()})


def dictionary(runs):
    def build(count):
        def make(path):
            with gzip.open(inputs.reference("data/wikipedia-titles.tsv.gz")) as lines:
                path.write_bytes(b"".join(islice(lines, count + 1)))

        titles = inputs.cached(f"titles-{count}.tsv", make)
        return partial(measure, NAMESAKES, "concepts", "build", titles, "--output", "built.dict")

    start, base, large = medians(min(runs, 3), *map(build, (100, 300_000, 3_000_000)))
    show_beyond("concepts build, 300,000 titles", start, {"base": base, "titles": large})


def questions_of(stack, path):
    """For each feature, the same question through the library, HTTP and the command line."""
    db = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/namesakes.db"
    ns = stack.enter_context(Namesakes(db, create=True))
    ns.run(path)
    address, person = stack.enter_context(served(db)), ns.people(NAME).people[0]
    page, named = person.top_pages[0].page_id, urlencode({"name": NAME})

    def http(route, body=None):
        data = None if body is None else json.dumps(body).encode()
        return urlopen(Request(f"{address}api/{route}", data, {"Content-Type": "application/json"})).read()

    def ways(call, request, *command):
        return call, partial(http, *request), partial(measure, NAMESAKES, *command, "--db", db)

    return {
        "people": ways(lambda: ns.people(NAME), [f"people?{named}"], "people", NAME),
        "person": ways(
            lambda: ns.person(person.person_id), [f"people/{person.person_id}"], "person", person.person_id
        ),
        "match": ways(
            lambda: ns.match(NAME, FACTS), ["match", {"name": NAME, "text": FACTS}], "match", NAME, FACTS
        ),
        "explain": ways(lambda: ns.explain(page), [f"pages/{page}/explanation"], "explain", page),
        "suggestions": ways(lambda: ns.suggestions(NAME), [f"suggestions?{named}"], "suggestions", NAME),
        "export": ways(lambda: list(ns.export()), ["export"], "export"),
        "changes": ways(lambda: ns.changes(limit=10_000), ["changes?limit=10000"], "changes"),
        "correct": ways(
            lambda: ns.mark_listed(page), ["corrections/listed", {"page_id": page}], "listed", page
        ),
    }


def questions(runs):
    """By the clock. The command line's times include its start-up."""
    with ExitStack() as stack:
        asked = {shape: questions_of(stack, path) for shape, path in shapes().items()}
        for feature in asked["base"]:
            for way, interface in enumerate(("library", "HTTP")):
                rounds = [[seconds(each[feature][way]) for each in asked.values()] for _ in range(runs)]
                show(
                    f"{feature}, {interface}",
                    dict(zip(asked, map(median, zip(*rounds, strict=True)), strict=True)),
                )
            costs = dict(
                zip(asked, medians(runs, *(each[feature][2] for each in asked.values())), strict=True)
            )
            peak = max(cost.megabytes for cost in costs.values())
            show(f"{feature}, CLI", {shape: cost.clock for shape, cost in costs.items()}, peak)


def erasure(_):
    costs = {}
    for shape, path in shapes().items():
        with tempfile.TemporaryDirectory() as folder:
            measure(NAMESAKES, "run", path, folder=folder)
            costs[shape] = measure(NAMESAKES, "erase", "name", NAME, "--yes", folder=folder)
    show(
        "erase name, CLI",
        {s: cost.clock for s, cost in costs.items()},
        max(c.megabytes for c in costs.values()),
    )


if __name__ == "__main__":
    main(__doc__, clustering, dictionary, questions, erasure)
