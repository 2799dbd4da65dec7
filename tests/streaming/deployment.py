"""A deployment for one test: its own topics, groups and database, and the workers that it starts."""

import asyncio
import json
import os
import urllib.error
import urllib.request
import uuid
from collections import defaultdict
from unittest.mock import patch

import msgspec
import psycopg
from aiokafka import AIOKafkaProducer
from typer.testing import CliRunner

from namesakes_services.cli.app import app
from namesakes_services.kafka.admin import open_admin
from namesakes_services.kafka.backlog import measure_backlogs
from namesakes_services.kafka.connection import client_options
from namesakes_services.kafka.reading import read_topic
from namesakes_services.kafka.settings import KafkaSettings
from tests.servers.process import NAMESAKES, Process, wait_until


class Deployment:
    """A context manager. Keywords are settings, in lower case."""

    def __init__(self, folder, **settings):
        prefix = f"test-{uuid.uuid4().hex[:8]}"
        defaults = {"input_topic": f"{prefix}.pages", "kafka_partitions": 4, "kafka_session_seconds": 6}
        self.values = {"kafka_prefix": prefix, **defaults, **settings}
        self.settings = KafkaSettings(**self.values)
        self.folder = folder
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.stop()

    def environment(self, **changes):
        values = self.values | changes
        return {
            f"NAMESAKES_{name.upper()}": str(value) for name, value in values.items() if value is not None
        }

    def invoke(self, *arguments, **changes):
        """Run a command in this process. An error is in the result's `exception`."""
        with patch.dict(os.environ, self.environment(**changes)):
            return CliRunner().invoke(app, list(map(str, arguments)))

    def run(self, *arguments, **changes):
        result = self.invoke(*arguments, **changes)
        assert result.exit_code == 0, (result.output, result.exception)
        return result.stdout

    def spawn(self, *command, **changes):
        log = self.folder / f"process-{len(self.processes)}.log"
        environment = os.environ | self.environment(**changes)
        self.processes.append(Process(command, log, env=environment, cwd=self.folder))
        return self.processes[-1]

    def worker(self, stage, **changes):
        return self.spawn(NAMESAKES, "worker", stage, **changes)

    def admin(self, ask):
        async def run():
            async with open_admin(self.settings) as admin:
                return await ask(admin)

        return asyncio.run(run())

    def produce(self, values, partition=None, abort=False, **options):
        """Write to the input topic as a crawler would. With a `transactional_id`, in one transaction."""

        async def run():
            options.update(client_options(self.settings), max_request_size=96 << 20)
            async with AIOKafkaProducer(**options) as producer:
                if transactional := "transactional_id" in options:
                    await producer.begin_transaction()
                topic = self.settings.input_topic
                sent = [await producer.send(topic, v, b"k" if v is None else None, partition) for v in values]
                await asyncio.gather(*sent)
                if transactional:
                    await (producer.abort_transaction() if abort else producer.commit_transaction())

        asyncio.run(run())

    def values_in(self, topic):
        return [
            record.data for record in read_topic(msgspec.structs.replace(self.settings, input_topic=topic))
        ]

    def backlogs(self):
        return asyncio.run(measure_backlogs(self.settings, 0))

    def wait_until(self, condition):
        """Wait, but not once a worker has exited by itself."""
        running = [process for process in self.processes if process.child.returncode is None]
        try:
            return wait_until(
                lambda: all(p.wait_until(lambda: True) for p in running) and condition(), pause=0.3
            )
        except AssertionError as error:
            raise AssertionError("\n".join([str(error), *(p.output[-2000:] for p in running)])) from None

    def drain(self):
        """The stages are measured in order, and each commits only after its outputs are stored."""
        self.wait_until(lambda: not any(backlog.lag for backlog in self.backlogs()))

    def query(self, statement):
        with psycopg.connect(self.settings.db) as connection:
            return connection.execute(statement).fetchall()


def people(export):
    """An export's rows, grouped by person, without the IDs, which depend on the order of arrival."""
    grouped = defaultdict(list)
    for row in map(json.loads, export.splitlines()):
        row.pop("page_id", None)
        grouped[row.pop("person_id")].append(json.dumps(row, sort_keys=True))
    return sorted(map(sorted, grouped.values()))


def page(number, name="Mirela Voskuijlen", **fields):
    """A fictional page, as a crawler's message."""
    text = f"{name} plays the cello with the harbour orchestra, in concert number {number}."
    record = {
        "url": f"https://example.org/{number}",
        "name": name,
        "text": text,
        "fetched_at": "2026-03-01T12:00:00Z",
    }
    return json.dumps(record | fields).encode()


def get(port, path):
    """The status and body from a worker's HTTP port, or (None, "") while that is closed."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()
    except OSError:
        return None, ""
