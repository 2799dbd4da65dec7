"""The three agents on Apache Kafka and PostgreSQL. Their CPU is counted, and not the servers'."""

import asyncio
import json
import os
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import islice, pairwise
from pathlib import Path
from statistics import median, quantiles

import psycopg
from aiokafka import AIOKafkaProducer

from benchmarks import inputs
from benchmarks.inputs import WEB_PAGES
from benchmarks.measure import Cost, compare, lean, main, medians
from tests.servers.kafka import KafkaServer
from tests.servers.postgres import PostgresServer
from tests.servers.process import free_ports, wait_until
from tests.streaming.deployment import Deployment, get

STAGES = ("extractor", "weighter", "clusterer")
PATIENCE = 3600


@contextmanager
def deployed():
    with (
        KafkaServer() as kafka,
        PostgresServer(durable=True) as postgres,
        tempfile.TemporaryDirectory() as folder,
        Deployment(
            Path(folder),
            kafka=kafka.bootstrap,
            db=postgres.url,
            kafka_partitions=12,
            kafka_session_seconds=30,
        ) as deployment,
    ):
        deployment.run("init")
        yield deployment


class Worker:
    def __init__(self, deployment, stage):
        self.stage = stage
        [self._port] = free_ports(1)
        self._proc = Path(f"/proc/{deployment.worker(stage, metrics_port=self._port).child.pid}")

    def cpu(self):
        fields = (self._proc / "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", (self._proc / "status").read_text())[1]) / 1000

    def records(self):
        found = re.search(r"^namesakes_records_total\S* (\S+)", get(self._port, "/metrics")[1], re.M)
        return float(found[1]) if found else 0


def start(deployment, each=1):
    """Workers that have joined their groups."""
    workers = [Worker(deployment, stage) for stage in STAGES for _ in range(each)]
    wait_until(lambda: all(backlog.workers == each for backlog in deployment.backlogs()), pause=2)
    return workers


def finish(workers, pages):
    wait_until(
        lambda: sum(w.records() for w in workers if w.stage == "clusterer") >= pages, PATIENCE, pause=2
    )


def backlog_cost(path, pages):
    with deployed() as deployment:
        deployment.run("feed", path)
        began = time.perf_counter()
        workers = [Worker(deployment, stage) for stage in STAGES]
        finish(workers, pages)
        assert deployment.query("SELECT count(*) FROM current_clusters") == [(pages,)]
        return Cost(
            sum(w.cpu() for w in workers), time.perf_counter() - began, max(w.megabytes() for w in workers)
        )


def throughput(runs):
    pages = 10 * WEB_PAGES
    path = inputs.grown(pages)
    ours, theirs = medians(runs, lambda: backlog_cost(path, pages), lambda: lean(path))
    compare("the three agents", pages, ours, "lean script", theirs)
    print(f"Full load on this machine, servers included: {pages / ours.clock:.0f} pages a second")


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
    for each in (1, 2, 4):
        with deployed() as deployment:
            workers = start(deployment, each)
            for _ in range(os.cpu_count()):
                deployment.spawn("nice", "-n", 19, sys.executable, "-c", "while True: pass")
            deployment.run(
                "feed", inputs.reference("data/snippets.jsonl.gz")
            )  # loads what a first batch loads
            warm = sum(1 for _ in inputs.read(inputs.reference("data/snippets.jsonl.gz")))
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
    main(__doc__, throughput, latency, endurance, scaling)
