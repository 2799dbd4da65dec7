"""A writer keeps its locks for as long as it works, and loses them soon after it freezes."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from namesakes.errors import Outage
from namesakes.settings import Settings
from namesakes.store import pulse
from namesakes.store.database import Database
from namesakes.store.properties import get_property, set_property

SLEEPER = """
import os, signal, sys
from namesakes.errors import Outage
from namesakes.settings import Settings
from namesakes.store import pulse
from namesakes.store.database import Database
from namesakes.store.properties import set_property

pulse.SILENCE_SECONDS = 1
try:
    with Database(Settings(db=sys.argv[1])).write() as connection:
        set_property(connection, "writer", "frozen")
        connection.exec_driver_sql("DELETE FROM names WHERE id = %s", [(1,), (2,)])  # a pipeline
        print("locked", flush=True)
        os.kill(os.getpid(), signal.SIGSTOP)
except Outage:
    print("outage")
"""


@pytest.fixture
def db(postgres_url, monkeypatch):
    monkeypatch.setattr(pulse, "SILENCE_SECONDS", 1)
    with Database.open(Settings(db=postgres_url), create=True) as database:
        yield database


def writer(db):
    with db.read() as connection:
        return get_property(connection, "writer", str)


def succeed(db):
    with db.write() as connection:
        connection.exec_driver_sql("SET LOCAL lock_timeout = '20s'")
        set_property(connection, "writer", "successor")


def test_a_busy_writer_keeps_its_locks(db):
    with ThreadPoolExecutor() as pool:
        with db.write() as connection:
            set_property(connection, "writer", "busy")
            waiting = pool.submit(succeed, db)
            time.sleep(2)
            assert not waiting.done()
        waiting.result()
    assert writer(db) == "successor"


def test_a_frozen_writer_loses_its_locks_and_wakes_to_an_outage(db, postgres_url):
    with subprocess.Popen([sys.executable, "-c", SLEEPER, postgres_url], stdout=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"locked\n"
            succeed(db)
        finally:
            child.send_signal(signal.SIGCONT)
        assert child.stdout.read() == b"outage\n"
    assert writer(db) == "successor"


def test_a_failed_pulse_is_never_taken_for_a_commit(db):
    with pytest.raises(Outage), db.write() as connection:
        set_property(connection, "writer", "aborted")
        driver = connection.connection.driver_connection
        with pytest.raises(driver.DataError):
            driver.execute("SELECT 1 / 0")
        time.sleep(0.5)
