"""Let PostgreSQL tell a writer that is busy from one that is frozen, and free the locks of the second.

Clustering a large name keeps a transaction idle for as long as it takes, so a timeout alone cannot.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from sqlalchemy import Connection

from namesakes.errors import Outage

SILENCE_SECONDS = 30.0


@contextmanager
def pulsing(connection: Connection) -> Iterator[None]:
    """Within the block, the server ends the transaction if this process falls silent."""
    connection.exec_driver_sql(
        f"SET LOCAL idle_in_transaction_session_timeout = {SILENCE_SECONDS * 1000:.0f}"
    )
    driver: Any = connection.connection.driver_connection  # psycopg lets threads share it
    done, failed = Event(), Event()

    def beat() -> None:
        try:
            while not done.wait(SILENCE_SECONDS / 10):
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
