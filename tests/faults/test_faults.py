"""NAMESAKES_TEST_SEEDS=1-20 runs those seeds, and `-s` shows each fault as it strikes."""

import os

import pytest

from namesakes.store.database import Database
from tests.faults.harness import Harness
from tests.servers.fixtures import started
from tests.servers.kafka import KafkaServer
from tests.servers.postgres import PostgresServer, new_database
from tests.streaming.deployment import Deployment


def seeds():
    bounds = (os.environ.get("NAMESAKES_TEST_SEEDS") or "1").split("-")
    return range(int(bounds[0]), int(bounds[-1]) + 1)


@pytest.fixture(scope="module")
def servers():
    """Not the ones that other tests share, since these are restarted."""
    with started(KafkaServer) as broker, started(PostgresServer) as postgres:
        yield broker, postgres


@pytest.mark.parametrize("seed", seeds())
def test_faults_lose_nothing_double_nothing_and_change_no_cluster(web, servers, seed, tmp_path):
    broker, postgres = servers
    with (
        new_database(postgres.url) as url,
        Deployment(tmp_path, kafka=broker.bootstrap, db=url) as deployment,
    ):
        deployment.run("init")
        with Database.open(deployment.settings) as db:
            tally = Harness(deployment, db, broker, postgres, web, seed).run()
    print(f"seed {seed} passed: {dict(tally)}")
    assert tally["corrections"]
