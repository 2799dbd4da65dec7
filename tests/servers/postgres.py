"""PostgreSQL, started from its binaries on a free loopback port."""

import os
import shutil
import signal
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import make_url

from tests.servers.process import Process, Server, Unavailable, free_ports


class PostgresServer(Server):
    """Without `durable`, commits skip fsync: that survives a stop of the server, but flatters a benchmark."""

    def __init__(self, durable=False):
        self.binaries = binaries()
        self.durable = durable
        (self.port,) = free_ports(1)
        self.url = f"postgresql://postgres:test-password@127.0.0.1:{self.port}/postgres"
        self.process = None
        # PostgreSQL refuses to run as root.
        self._account = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}

    def start(self):
        options = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "on" if self.durable else "off",
        }
        command = [self.binaries / "postgres", "-D", "data", *(f"--{k}={v}" for k, v in options.items())]
        self.process = Process(command, self.folder / "postgres.log", cwd=self.folder, **self._account)
        self.process.wait_until(self._answers)

    def stop(self):
        """Stop at once, with no checkpoint: the next start recovers as after a crash."""
        if self.process:
            self.process.stop(signal.SIGQUIT)

    def _initialise(self):
        (self.folder / "password").write_text(make_url(self.url).password)
        if self._account:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self._account["user"])
        options = "-D data -U postgres --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        command = [self.binaries / "initdb", *options.split()]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self._account)

    def _answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


@contextmanager
def new_database(server_url):
    """The URL of an empty database on that server, which is dropped afterwards."""
    name = f"namesakes_test_{uuid.uuid4().hex[:12]}"
    url = make_url(server_url).set(drivername="postgresql")

    def execute(statement):
        with psycopg.connect(url.render_as_string(hide_password=False), autocommit=True) as connection:
            connection.execute(statement)

    execute(f"CREATE DATABASE {name}")
    try:
        yield url.set(database=name).render_as_string(hide_password=False)
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


def binaries():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))  # Debian keeps them off the PATH
    initdb = shutil.which("initdb") or (debian and debian[-1])
    if not initdb:
        raise Unavailable("install the PostgreSQL server, or set NAMESAKES_TEST_DB to the URL of one")
    return Path(initdb).resolve().parent
