"""Ten times the pages of `web`, through `run` and through Kafka, beside the lean script."""

import time

from benchmarks import inputs
from benchmarks.agents import STAGES, Worker, deployed, finish
from benchmarks.measure import Cost, compare, lean, main, measure, medians
from tests.servers.process import NAMESAKES

PAGES = 10 * inputs.WEB_PAGES


def agents(path):
    """Their CPU added up, and the peak memory of the largest."""
    with deployed() as deployment:
        deployment.run("feed", path)
        began = time.perf_counter()
        workers = [Worker(deployment, stage) for stage in STAGES]
        finish(workers, PAGES)
        cpu, clock = sum(worker.cpu() for worker in workers), time.perf_counter() - began
        assert deployment.query("SELECT count(*) FROM current_clusters") == [(PAGES,)]
        return Cost(cpu, clock, max(worker.megabytes() for worker in workers))


def beside_lean(runs, order, path, *others):
    one, streamed, peer, *costs = medians(
        runs, lambda: measure(NAMESAKES, "run", path), lambda: agents(path), lambda: lean(path), *others
    )
    compare(f"run, {order}", PAGES, one, "lean script", peer)
    compare(f"the three agents, {order}", PAGES, streamed, "lean script", peer)
    print(f"By the clock, servers included: {PAGES / streamed.clock:.0f} pages a second")
    return one, *costs


def ordered(runs):
    path = inputs.grown(PAGES)
    one, two = beside_lean(runs, "name by name", path, lambda: measure(NAMESAKES, "run", path, "--jobs", 2))
    compare("run --jobs 2", PAGES, two, "--jobs 1", one, by="clock")


def mixed(_):
    """A name is clustered again for every batch that has a page of it, so this order costs more."""
    beside_lean(1, "names mixed", inputs.shuffled(PAGES))


if __name__ == "__main__":
    main(__doc__, ordered, mixed)
