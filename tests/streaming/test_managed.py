"""A managed cluster, on which we may create nothing, and a database that the workers do not own."""

import json
import random
import signal
import string
import uuid

import psycopg
import pytest
from sqlalchemy import make_url

from namesakes.errors import NamesakesError
from tests.servers.fixtures import started
from tests.servers.managed import DESCRIBE, GROUP, PASSWORD, READ, TOPIC, WRITE, ManagedKafka, allow
from tests.servers.postgres import new_database
from tests.streaming.deployment import Deployment, page, people


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with started(lambda: ManagedKafka(tmp_path_factory.mktemp("tls"))) as server:
        yield server


@pytest.fixture
def database(postgres):
    """The owner's URL, and that of a role that owns nothing."""
    role = f"worker_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(postgres, autocommit=True) as server:
        server.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
        with new_database(postgres) as url:
            yield url, make_url(url).set(username=role, password=PASSWORD).render_as_string(False)
        server.execute(f"DROP ROLE {role}")


@pytest.fixture
def deployment(broker, database, tmp_path):
    """As the administrator sees it."""
    with Deployment(tmp_path, kafka=broker.bootstrap, db=database[0], db_schema="people") as deployment:
        yield deployment


def login(broker, user="pipeline", **changes):
    mechanism = {"pipeline": "SCRAM-SHA-512", "visitor": "PLAIN"}[user]
    secrets = {"kafka_username": user, "kafka_password": PASSWORD, "kafka_mechanism": mechanism}
    return {"kafka": broker.secure, "kafka_ca_file": broker.ca_file, **secrets, **changes}


def grant(deployment, user, *rights):
    for right in rights:
        deployment.admin(
            lambda admin, right=right: allow(admin, user, *right, deployment.settings.kafka_prefix)
        )


def varied_text(size):
    rng = random.Random(7)
    words = ["".join(rng.choices(string.ascii_letters, k=rng.randint(3, 12))) for _ in range(200_000)]
    sentences = (" ".join([*rng.choices(words, k=40), "met Mirela Voskuijlen."]) for _ in range(size // 360))
    return " ".join(sentences)


def test_pages_flow_with_the_least_rights_and_one_of_5_mb_fits_the_cap(broker, database, deployment):
    user, folder = login(broker), deployment.folder
    grant(deployment, "pipeline", (READ, TOPIC), (WRITE, TOPIC), (READ, GROUP))

    refused = deployment.invoke("init", **user)
    assert "Have an administrator run the commands above" in str(refused.exception)
    commands = [line.split() for line in refused.output.splitlines() if line.startswith("kafka-topics.sh")]
    for words in commands:
        topic, partitions = (words[words.index(flag) + 1] for flag in ("--topic", "--partitions"))
        configuration = dict(word.split("=") for word in words if "=" in word)
        assert deployment.admin(lambda admin: admin.create(topic, int(partitions), configuration)) is None  # noqa: B023
    assert deployment.run("init", **user).count("exists, with 4 partitions") == 3

    role = make_url(database[1]).username
    with psycopg.connect(database[0]) as owner:  # as docs/deployment.md has it
        owner.execute(f"GRANT USAGE ON SCHEMA people TO {role}")
        owner.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA people TO {role}")
        owner.execute(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA people TO {role}")
    worker = deployment.worker("all", db=database[1], **user)

    large = page(99, text=varied_text(5_000_000))
    assert len(large) > 5_000_000
    (folder / "pages.jsonl").write_bytes(b"\n".join([*map(page, range(5)), large]))
    assert "6 stored" in deployment.run("feed", folder / "pages.jsonl", **user)
    local = f"sqlite:///{folder}/local.db"
    deployment.run("run", folder / "pages.jsonl", db=local, db_schema=None)
    deployment.drain()

    expected = deployment.run("export", db=local, db_schema=None)
    assert len(expected.splitlines()) == 6
    assert people(deployment.run("export")) == people(expected)
    status = json.loads(deployment.run("status", "--json", db=database[1], **user))
    assert (status["pages"], status["rejects"], status["problems"]) == (6, [], [])
    assert worker.stop(signal.SIGTERM) == 0
    assert PASSWORD not in worker.output


@pytest.mark.parametrize(
    ("user", "changes", "message"),
    [
        ("pipeline", {"kafka_password": "wrong-horse-1"}, "Kafka refused the login"),
        ("visitor", {"kafka_password": "wrong-horse-1"}, "Kafka refused the login"),
        ("pipeline", {"kafka_mechanism": "SCRAM-SHA-256"}, "takes no SCRAM-SHA-256 login"),
        ("pipeline", {"kafka_ca_file": None}, "certificate is not trusted"),
        ("pipeline", {"kafka_ca_file": "missing.pem"}, "Cannot load NAMESAKES_KAFKA_CA_FILE"),
        ("pipeline", {"kafka_tls": False}, "Check the port and NAMESAKES_KAFKA_TLS"),
        ("pipeline", {"kafka_username": None}, "Set both"),
        ("visitor", {}, "Kafka denies this user the topic test-"),
    ],
)
def test_a_failed_login_names_its_cause(broker, tmp_path, user, changes, message):
    error = Deployment(tmp_path, **login(broker, user, **changes)).invoke("worker", "all").exception
    assert isinstance(error, NamesakesError)
    assert message in str(error)
    assert "horse" not in str(error)


def test_a_missing_right_stops_a_worker_at_its_start(broker, deployment):
    deployment.run("init")
    route = deployment.settings.routes[0]
    for right, message in [
        ((DESCRIBE, TOPIC), f"the right to write to the topic {route.sink}."),
        ((WRITE, TOPIC), f"the consumer group {route.group}."),
        ((READ, GROUP), f"the topic {route.source}."),
    ]:
        grant(deployment, "visitor", right)
        worker = deployment.worker("extractor", **login(broker, "visitor"))
        assert worker.child.wait(120) == 1
        assert worker.output.splitlines()[-1] == f"namesakes: Kafka denies this user {message}"
        assert "Traceback" not in worker.output
        assert PASSWORD not in worker.output
