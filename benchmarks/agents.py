"""The agents on Apache Kafka and PostgreSQL, and what each has cost. The servers' cost is left out."""

import os
import re
import tempfile
from contextlib import contextmanager
from pathlib import Path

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
