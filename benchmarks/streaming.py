"""Through Kafka: the commands, the delay of a page, a long backlog, and more workers."""

import asyncio
import json
import os
import sys
import threading
import time
from collections import Counter
from itertools import islice, pairwise
from statistics import median, quantiles
from unittest.mock import patch

import psycopg
from aiokafka import AIOKafkaProducer

from benchmarks import inputs
from benchmarks.agents import PATIENCE, STAGES, Worker, deployed, finish, start
from benchmarks.inputs import WEB_PAGES
from benchmarks.measure import compare, lean, main, measure, medians
from tests.servers.process import NAMESAKES, wait_until


def commands(runs):
    with deployed() as deployment, patch.dict(os.environ, deployment.environment()):
        measure(NAMESAKES, "run", inputs.web())
        *costs, peer = medians(
            runs,
            lambda: measure(NAMESAKES, "feed", inputs.web()),
            lambda: measure(NAMESAKES, "publish", "--after", 0),
            lambda: lean(inputs.web(), "--parse-only"),
        )
    for work, cost in zip(("feed", "publish"), costs, strict=True):
        compare(f"{work} of web", WEB_PAGES, cost, "parsing alone", peer)


def delays(deployment, pages, rate):
    """Seconds from each page's produce call until a query first sees its row."""
    sent, seen = {}, {}

    async def produce():
        async with AIOKafkaProducer(
            bootstrap_servers=deployment.settings.kafka, max_request_size=8 << 20
        ) as producer:
            began = time.perf_counter()
            for number, page in enumerate(pages):
                await asyncio.sleep(max(0, began + number / rate - time.perf_counter()))
                sent[page["url"]] = time.perf_counter()
                await producer.send(deployment.settings.input_topic, json.dumps(page).encode())

    producing = threading.Thread(target=asyncio.run, args=[produce()])
    with psycopg.connect(deployment.settings.db, autocommit=True) as connection:
        [[last]] = connection.execute("SELECT coalesce(max(page_id), 0) FROM current_clusters")
        producing.start()
        while producing.is_alive() or len(seen) < len(sent):
            for page_id, url in connection.execute(
                "SELECT page_id, url FROM current_clusters WHERE page_id > %s", [last]
            ):
                seen[url], last = time.perf_counter(), max(last, page_id)
            time.sleep(0.01)
    return [seen[url] - sent[url] for url in sent]


def latency(_):
    pages = iter(
        {page["url"]: page for page in islice(inputs.read(inputs.grown(10 * WEB_PAGES)), 12_000)}.values()
    )
    with deployed() as deployment:
        start(deployment)
        delays(deployment, list(islice(pages, 500)), 500)  # warms the servers
        full = 4000 / max(
            delay + n / 2000 for n, delay in enumerate(delays(deployment, list(islice(pages, 4000)), 2000))
        )
        for load, rate, count in (("idle", 2, 100), ("half of full load", full / 2, 4000)):
            taken = delays(deployment, list(islice(pages, count)), rate)
            print(
                f"Produce to visible row, {load} ({rate:.0f} pages a second): median {median(taken):.2f} s, "
                f"99th percentile {quantiles(taken, n=100)[98]:.2f} s"
            )


def endurance(_):
    """Memory and CPU over a long backlog, and what the database grows by."""
    pages = 100_000
    with deployed() as deployment:
        deployment.run("feed", inputs.grown(pages))
        [[wal]] = deployment.query("SELECT pg_current_wal_lsn()")
        workers = [Worker(deployment, stage) for stage in STAGES]
        marks = {worker: [(0, 0)] for worker in workers}  # records and CPU, as each tenth is passed

        def done():
            for worker, passed in marks.items():
                if (records := worker.records()) >= len(passed) * pages / 10:
                    passed.append((records, worker.cpu()))
            return all(passed[-1][0] >= pages for passed in marks.values())

        wait_until(done, PATIENCE, pause=2)
        for worker, passed in marks.items():
            tenths = [1000 * (c2 - c1) / (r2 - r1) for (r1, c1), (r2, c2) in pairwise(passed)]
            print(
                f"{worker.stage}: {1000 * passed[-1][1] / pages:.2f} ms a page; "
                f"second tenth {tenths[1]:.2f}, last {tenths[-1]:.2f}; {worker.megabytes():.0f} MB"
            )
        [[size, logged, rows]] = deployment.query(
            f"SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '{wal}',"
            " sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables"
        )
        print(
            f"PostgreSQL, a page: {size / pages:.0f} bytes, {logged / pages:.0f} of log, "
            f"{rows / pages:.1f} rows written"
        )


def scaling(_):
    """How evenly more workers share the work, and what they add to it once they have started.

    A CPU second does less while the next core is busy, so loops of the lowest priority fill any idle time.
    """
    pages = 10 * WEB_PAGES
    snippets = inputs.reference("data/snippets.jsonl.gz")
    warm = sum(1 for _ in inputs.read(snippets))
    for each in (1, 2, 4):
        with deployed() as deployment:
            workers = start(deployment, each)
            for _ in range(os.cpu_count()):
                deployment.spawn("nice", "-n", 19, sys.executable, "-c", "while True: pass")
            deployment.run("feed", snippets)  # so that they load what a first batch loads
            finish(workers, warm)
            spent, before = Counter(), [worker.records() for worker in workers]
            for worker in workers:
                spent[worker.stage] -= worker.cpu() * 1000 / pages
            deployment.run("feed", inputs.grown(pages))
            finish(workers, warm + pages)
            for worker in workers:
                spent[worker.stage] += worker.cpu() * 1000 / pages
            share = max(w.records() - had for w, had in zip(workers, before, strict=True)) * each / pages
            stages = ", ".join(f"{stage} {cpu:.2f}" for stage, cpu in spent.items())
            print(f"{each} a stage: {spent.total():.2f} ms a page ({stages}); the largest share {share:.2f}")


if __name__ == "__main__":
    main(__doc__, commands, latency, endurance, scaling)
