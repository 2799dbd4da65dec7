"""What more pages cost a name that has some already, through the one writer, on SQLite."""

import tempfile
import time
from itertools import islice
from statistics import median

from benchmarks import inputs
from benchmarks.measure import main, measure
from namesakes.evaluate.corpus import STAMP
from namesakes.extract.naming import Naming
from namesakes.intake.files import read_files
from namesakes.intake.mapping import load_mapping
from namesakes.methods.method import DEFAULT, load_method
from namesakes.methods.recipe import make_recipe
from namesakes.names.watchlist import Watchlist
from namesakes.pipeline.extractor import extract
from namesakes.pipeline.weighter import weigh
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.writer import Writer
from tests.servers.process import NAMESAKES

STORED, BATCH = 20_000, 20


def weighed(count):
    recipe, mapping, naming = make_recipe(load_method(DEFAULT)), load_mapping(None), Naming(Watchlist([]))
    records = islice(read_files([inputs.grown(STORED + BATCH, one_name=True)], STAMP), count)
    for messages, _ in extract(records, mapping, naming, recipe):
        yield from weigh(messages, recipe)


def cpu_seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def costs(stored, batch, runs):
    """Of clustering a name from its stored vectors, and the median of adding each of the last batches."""
    recipe, pages = make_recipe(load_method(DEFAULT)), weighed(stored + batch)
    with tempfile.TemporaryDirectory() as folder:
        db = Database.open(Settings(db=f"sqlite:///{folder}/namesakes.db"), create=True)
        Writer(db, recipe).add(first := list(islice(pages, stored - batch * (runs - 1))))
        key, writer = first[0].filing.name_key, Writer(db, recipe)
        del first

        def cluster():
            with writer.change([key]) as (_, dossiers):
                dossiers[key].changed = True

        cold = cpu_seconds(cluster)
        warm = median(cpu_seconds(writer.add, list(islice(pages, batch))) for _ in range(runs))
        db.close()
    return cold, warm


def crowded(runs):
    cold, warm = costs(STORED, BATCH, runs)
    print(
        f"{BATCH} more pages on {STORED:,}: {warm:.2f} CPU s; clustering all from their stored vectors: "
        f"{cold:.1f}; ratio {warm / cold:.3f}"
    )
    whole = measure(NAMESAKES, "run", inputs.grown(STORED + BATCH, one_name=True))
    print(f"run on all of them: {whole.cpu:.0f} CPU s, {whole.megabytes:.0f} MB")


def small(runs):
    cold, warm = costs(100, 1, 4 * runs)
    print(f"1 more page on 100: {1000 * warm:.1f} CPU ms; all from their stored vectors: {1000 * cold:.1f}")


if __name__ == "__main__":
    main(__doc__, small, crowded)
