"""Real servers for tests: those that NAMESAKES_TEST_* variables name, or else our own."""

import os
from contextlib import contextmanager

import pytest

from tests.prerequisites import missing
from tests.servers.kafka import KafkaServer
from tests.servers.postgres import PostgresServer, new_database
from tests.servers.process import Unavailable


@contextmanager
def started(make_server):
    try:
        server = make_server()
    except Unavailable as advice:
        missing(str(advice))
    with server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    """The URL of a server, for a role that may create databases and roles."""
    if url := os.environ.get("NAMESAKES_TEST_DB"):
        yield url
    else:
        with started(PostgresServer) as server:
            yield server.url


@pytest.fixture
def postgres_url(postgres):
    """A new, empty database."""
    with new_database(postgres) as url:
        yield url


@pytest.fixture(scope="session")
def kafka():
    """A broker's host:port. Tests share it, so each uses topics and groups of its own."""
    if bootstrap := os.environ.get("NAMESAKES_TEST_KAFKA"):
        yield bootstrap
    else:
        with started(KafkaServer) as server:
            yield server.bootstrap
