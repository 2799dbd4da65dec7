"""docker-compose.yml, as Compose reads it, started without containers."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import psycopg
import pytest
from psycopg import sql
from sqlalchemy import make_url

from tests.conftest import ROOT
from tests.prerequisites import missing
from tests.servers.fixtures import started
from tests.servers.kafka import POM, KafkaServer
from tests.servers.postgres import PostgresServer
from tests.servers.process import NAMESAKES, Process, free_ports
from tests.streaming.deployment import Deployment, page

AGENTS = ("extractor", "weighter", "clusterer")


@pytest.fixture(scope="module")
def services():
    if program := os.environ.get("NAMESAKES_TEST_COMPOSE") or shutil.which("docker-compose"):
        compose = [program]
    elif shutil.which("docker") and not subprocess.run(["docker", "compose"], capture_output=True).returncode:
        compose = ["docker", "compose"]
    else:
        missing("install Docker Compose, or set NAMESAKES_TEST_COMPOSE to its program")
    command = [*compose, "--env-file", os.devnull, "--profile", "web", "config", "--format", "json"]
    clean = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME")}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=clean))["services"]


def test_ports_are_on_loopback_data_is_on_volumes_and_agents_can_scale(services):
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }
    data = {
        name: [(v["type"], v["target"]) for v in services[name]["volumes"]] for name in ("kafka", "postgres")
    }
    assert data["kafka"] == [("volume", services["kafka"]["environment"]["KAFKA_LOG_DIRS"])]
    assert data["postgres"] == [("volume", "/var/lib/postgresql/data")]
    assert f"<version>{services['kafka']['image'].partition(':')[2]}</version>" in POM.read_text()
    for name in AGENTS:
        assert not services[name].keys() & {"ports", "container_name"}
        assert services[name]["depends_on"]["init"]["condition"] == "service_completed_successfully"


def test_the_image_runs_our_command_as_a_user_other_than_root():
    last_stage = (ROOT / "deploy" / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert re.search(r"^USER [1-9]\d*$", last_stage, re.MULTILINE)
    assert f'ENTRYPOINT ["{NAMESAKES.name}"]' in last_stage


def test_the_declared_commands_and_environment_cluster_pages(services, tmp_path):
    """Only the addresses change: each port that the file names becomes a free one on loopback."""
    with started(PostgresServer) as postgres:
        ports = dict(zip(("19092", "9092", "19093"), free_ports(3), strict=True)) | {"5432": postgres.port}

        def local(text, **more):
            moved = ports | more
            return re.sub(
                rf"[\w.]*:({'|'.join(moved)})\b", lambda found: f"127.0.0.1:{moved[found[1]]}", text
            )

        def start(name, **changes):
            environment = {key: local(value) for key, value in services[name]["environment"].items()}
            command = [NAMESAKES, *services[name]["command"]]
            process = Process(command, tmp_path / f"{name}.log", env=environment | changes, cwd=empty)
            host.processes.append(process)
            return process

        empty = tmp_path / "read-only"
        empty.mkdir()
        db = create_database(postgres, services["postgres"]["environment"])
        published = local(f":{services['kafka']['ports'][0]['target']}")
        outside = {"kafka_prefix": "namesakes", "input_topic": "crawl.pages", "kafka": published, "db": db}
        with started(lambda: broker(services["kafka"], local)), Deployment(tmp_path, **outside) as host:
            init = start("init")
            assert init.child.wait(120) == 0, init.output
            metrics = dict(zip(AGENTS, free_ports(3), strict=True))
            agents = [start(name, NAMESAKES_METRICS_PORT=str(port)) for name, port in metrics.items()]
            (tmp_path / "pages.jsonl").write_bytes(b"\n".join(map(page, range(3))))
            host.run("feed", tmp_path / "pages.jsonl")
            host.drain()
            assert len(host.run("export").splitlines()) == 3

            for name, port in metrics.items():
                _, _, *check = services[name]["healthcheck"]["test"]
                declared = {services[name]["environment"]["NAMESAKES_METRICS_PORT"]: port}
                subprocess.run(
                    [sys.executable, *(local(word, **declared) for word in check)], env={}, check=True
                )
            assert [agent.stop(signal.SIGTERM) for agent in agents] == [0, 0, 0]
    assert not list(empty.iterdir())


def broker(service, local):
    """The image turns KAFKA_NODE_ID into the property node.id, and so on."""
    server = KafkaServer()
    server.properties = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): local(value)
        for name, value in service["environment"].items()
    } | {"log.dirs": "data"}
    return server


def create_database(server, environment):
    """What the image does with its three variables."""
    user, password, name = (environment[f"POSTGRES_{key}"] for key in ("USER", "PASSWORD", "DB"))
    with psycopg.connect(server.url, autocommit=True) as connection:
        connection.execute(sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(sql.Identifier(user), password))
        connection.execute(sql.SQL("CREATE DATABASE {} OWNER {}").format(*map(sql.Identifier, (name, user))))
    return make_url(server.url).set(username=user, password=password, database=name).render_as_string(False)
