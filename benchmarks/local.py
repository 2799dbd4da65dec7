"""The command line on SQLite, beside its peers."""

import sys
import tempfile
from functools import partial
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

from benchmarks import inputs
from benchmarks.inputs import WEB_PAGES
from benchmarks.measure import compare, lean, main, measure, medians
from tests.servers.process import NAMESAKES


def run(*arguments, folder=None):
    return measure(NAMESAKES, "run", *arguments, folder=folder)


def web(runs):
    ours, theirs = medians(runs, lambda: run(inputs.web()), lambda: lean(inputs.web()))
    compare("run on web", WEB_PAGES, ours, "lean script", theirs)


def short(runs):
    """Other kinds of text, in sets so small that start-up is much of the time."""
    for name in ("snippets", "news"):
        path = inputs.reference(f"data/{name}.jsonl.gz")
        ours, theirs = medians(runs, lambda path=path: run(path), lambda path=path: lean(path))
        compare(f"run on {name}", sum(1 for _ in inputs.read(path)), ours, "lean script", theirs)


def heavy(runs):
    """The peer takes a quarter of an hour on all of `web`, so it gets every tenth page, less its start-up."""
    options = "--concepts", inputs.dictionary(), "--ner-model", inputs.ner_model()
    tenth = inputs.written("web-tenth", islice(inputs.read(inputs.web()), 0, None, 10))

    def usual(path):
        return measure(sys.executable, Path(__file__).with_name("usual_stack.py"), path, inputs.ner_model())

    ours, sample, start = medians(
        runs,
        lambda: run(inputs.web(), *options),
        lambda: usual(tenth),
        lambda: usual(inputs.written("none", [])),
    )
    theirs = sample._replace(cpu=start.cpu + 10 * (sample.cpu - start.cpu))
    compare("run with the dictionary and NER", WEB_PAGES, ours, "trafilatura and spaCy", theirs)


def sparse(runs):
    """No record has a `name`, and about one page in a hundred spells a watched one."""
    strangers = (f"Ada Quill{''.join(ending)}" for ending in product(ascii_lowercase, repeat=3))
    names = ["Patrick Karlsson", *islice(strangers, 999)]

    def watching(count):
        listed = inputs.cached(f"watched-{count}.txt", lambda path: path.write_text("\n".join(names[:count])))
        return partial(run, inputs.nameless(), "--names", listed)

    *costs, theirs = medians(runs, watching(1), watching(1000), lambda: lean(inputs.web(), "--parse-only"))
    for watched, ours in zip(("one name", "1,000 names"), costs, strict=True):
        compare(f"run, 1 page in 100 watched, {watched}", WEB_PAGES, ours, "parsing alone", theirs)


def start(runs):
    with tempfile.TemporaryDirectory() as folder:
        run(Path(__file__).parents[1] / "sample/pages.jsonl", folder=folder)
        peer, usage, people = medians(
            3 * runs,
            lambda: measure(sys.executable, "-c", "import sqlalchemy"),
            lambda: measure(NAMESAKES, "--help"),
            lambda: measure(NAMESAKES, "people", "Marian Holloway", folder=folder),
        )
    for work, cost in (("--help", usage), ("people", people)):
        print(f"{work}: {cost.cpu:.2f} s, {cost.cpu / peer.cpu:.2f} times the time of importing SQLAlchemy")


def storage(_):
    with tempfile.TemporaryDirectory() as folder:
        run(inputs.web(), folder=folder)
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    print(f"SQLite: {size / WEB_PAGES:.0f} bytes a page")


if __name__ == "__main__":
    main(__doc__, web, short, heavy, sparse, start, storage)
