"""On PostgreSQL, a writer shows that it is alive, and one that waits for a lock evicts those that do not.

The server's idle timeout cannot do this. It takes the clustering of a large name for idleness, and it
does not run during or just after a pipeline of statements.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

from sqlalchemy import Connection, Engine, exc, text

from namesakes.errors import Outage

WRITERS = 0x6E616D6573616B65  # the advisory lock that writers share
SILENCE_SECONDS = 30.0

_EVICT = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32 | objid::bigint) = :lock
    AND datname = current_database() AND usename = current_user
    AND wait_event_type = 'Client' AND state_change < now() - make_interval(secs => :seconds)
""")


@contextmanager
def pulsing(connection: Connection) -> Iterator[None]:
    driver: Any = connection.connection.driver_connection  # psycopg lets threads share it
    done, failed = Event(), Event()

    def beat() -> None:
        try:
            while not done.wait(SILENCE_SECONDS / 10):
                if driver.lock.locked():  # a statement is running, or waiting
                    _evict_silent(connection.engine)
                else:
                    driver.execute("SELECT 1", prepare=False)
        except driver.Error:
            failed.set()

    thread = Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    if failed.is_set():  # a commit would now roll back, and say nothing
        raise Outage("The database ended a transaction before it was committed.")


def _evict_silent(engine: Engine) -> None:
    with suppress(exc.SQLAlchemyError), engine.connect() as connection:  # the next beat tries again
        connection.execute(_EVICT, {"lock": WRITERS, "seconds": SILENCE_SECONDS})
