"""The three agents, as separate processes, between Apache Kafka and PostgreSQL."""

import gzip
import json
import random
import signal

import psycopg
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import make_url

from namesakes.intake.limits import RECORD_BYTES
from tests.servers.process import free_ports
from tests.streaming.deployment import get, page, people


def test_two_workers_a_stage_and_a_kill_give_the_clusters_of_run(deployment, reference):
    workers = [deployment.worker(stage) for stage in ("extractor", "weighter", "clusterer") * 2]
    records, names = [], []
    for title in ("web", "incidents", "topics"):
        with gzip.open(reference / "data" / f"{title}.jsonl.gz") as lines:
            of_set = [{"fetched_at": "2026-01-01T00:00:00Z"} | json.loads(line) for line in lines]
        records += of_set
        names += sorted({record["name"] for record in of_set})[:4]
    lines = [json.dumps(record) + "\n" for record in records if record["name"] in names]
    folder, local = deployment.folder, f"sqlite:///{deployment.folder}/local.db"
    (folder / "all.jsonl").write_text("".join(lines))
    deployment.run("run", folder / "all.jsonl", db=local)
    random.Random(2).shuffle(lines)
    (folder / "first.jsonl").write_text("".join(lines[:200]))
    (folder / "rest.jsonl").write_text("".join(lines[200:]))

    deployment.wait_until(lambda: all(backlog.workers == 2 for backlog in deployment.backlogs()))
    deployment.run("feed", folder / "first.jsonl")
    deployment.wait_until(lambda: deployment.query("SELECT 1 FROM current_clusters LIMIT 1"))
    for worker in workers[:3]:
        worker.stop(signal.SIGKILL)
    deployment.run("feed", folder / "rest.jsonl")
    deployment.drain()

    expected = people(deployment.run("export", db=local))
    assert len(names) < len(expected) < len(lines)
    assert people(deployment.run("export")) == expected
    status = json.loads(deployment.run("status", "--json"))
    assert (status["filed"], status["rejects"]) == (len(lines), [])


def test_bad_records_are_rejected_with_their_origin_and_the_rest_go_on(deployment, postgres):
    (port,), topic = free_ports(1), deployment.settings.input_topic
    worker = deployment.worker("all", metrics_port=port)
    bad = {
        b"<html>": "not JSON",
        None: "not JSON",
        b'{"name": "Mirela Voskuijlen"}': "no URL",
        page(1, name=None): "no source of names",
        page(2, text="a" * RECORD_BYTES): "too large",
    }
    ordinary = page(3, text="Mirela Voskuijlen is a cellist. " + "The hall was full. " * 550_000)
    deployment.produce([*bad, ordinary, page(4, status=404), page(5)], partition=2, compression_type="zstd")
    deployment.drain()

    rejects = deployment.query("SELECT source, position, reason FROM rejects ORDER BY position")
    assert rejects == [(f"{topic}/2", offset, reason) for offset, reason in enumerate(bad.values())]
    stored = deployment.query("SELECT url FROM current_clusters ORDER BY url")
    assert stored == [("https://example.org/3",), ("https://example.org/5",)]

    def metrics():
        families = text_string_to_metric_families(get(port, "/metrics")[1])
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    deployment.wait_until(lambda: metrics().get(("namesakes_lag_records", "clusterer")) == 0)
    found = metrics()
    assert found["namesakes_records_total", "extractor"] == 8
    assert found["namesakes_records_total", "clusterer"] == found["namesakes_outputs_total", "weighter"] == 2
    assert found["namesakes_rejects", "not JSON", "extractor"] == 2
    assert (
        found["namesakes_freshness_seconds_sum", "weighter"]
        > found["namesakes_batch_seconds_sum", "weighter"]
    )

    status = deployment.invoke("status")
    assert status.exit_code == 1
    assert "Rejected 2 records in the extractor: not JSON" in status.output
    assert "Problem: Records came with no `name` and no watchlist." in status.output

    name = make_url(deployment.settings.db).database
    with psycopg.connect(postgres, autocommit=True) as server:  # the database goes away for a while
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        deployment.produce([page(6)])
        deployment.wait_until(lambda: metrics()["namesakes_outages_total", "extractor"] >= 2)
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    deployment.drain()
    assert deployment.query("SELECT count(*) FROM current_clusters") == [(3,)]
    assert deployment.query("SELECT count(*) FROM rejects") == [(len(bad),)]
    assert worker.stop(signal.SIGTERM) == 0
    messages = {json.loads(line)["message"] for line in worker.output.splitlines()}
    assert {"started", "retrying after an outage", "stopped"} <= messages
