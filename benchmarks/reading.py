"""A name's first screen with a million rows in the database, as a ratio to ten thousand.

The name has its real pages from `web`. The other rows are inserted directly, a hundred to a name.
"""

import tempfile
from contextlib import ExitStack
from functools import partial
from statistics import median
from urllib.parse import quote
from urllib.request import urlopen

from sqlalchemy import text

from benchmarks import inputs
from benchmarks.measure import main, measure, seconds, served
from namesakes import Namesakes
from namesakes.settings import Settings
from namesakes.store.database import Database
from tests.servers.postgres import PostgresServer, new_database
from tests.servers.process import NAMESAKES

NAME = "John Kennedy"
SIZES = 10_000, 1_000_000
_NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 999 + {count})"
# With how many pages to each row. Every filler page is a copy of page 1.
_FILLERS = [
    (100, "names (id, key, sent_as) SELECT i, 'filler ' || i, 'Filler ' || i FROM n"),
    (5, "persons (id, name_id, retired) SELECT i, 1000 + (i - 1000) / 20, false FROM n"),
    (
        1,
        """pages (id, name_id, person_id, url_key, url, title, snippet, spelled, fetched_at, digest, mention)
        SELECT i, 1000 + (i - 1000) / 100, 1000 + (i - 1000) / 5, CAST(CAST(i AS TEXT) AS {bytes}),
               url, title, snippet, spelled, fetched_at, digest, mention FROM n, pages WHERE id = 1""",
    ),
    (1, "contents SELECT i, digest, digest FROM n, pages WHERE id = 1"),
    (
        1,
        """feed (id, changed_at, kind, cause, name_id, person_id, page_id)
        SELECT id, fetched_at, 'page_added', 'crawl', name_id, person_id, id FROM pages WHERE id >= 1000""",
    ),
]
QUERIES = {
    "SQL, people": "SELECT * FROM people WHERE name = :name ORDER BY pages DESC LIMIT 20",
    "SQL, current_clusters": "SELECT * FROM current_clusters WHERE name = :name ORDER BY person_id LIMIT 50",
    "SQL, changes": "SELECT * FROM changes WHERE name = :name ORDER BY change_id DESC LIMIT 50",
}


def sqlite(runs):
    with tempfile.TemporaryDirectory() as folder:
        compare("SQLite", [f"sqlite:///{folder}/{size}.db" for size in SIZES], runs)


def postgresql(runs):
    with PostgresServer() as server, new_database(server.url) as small, new_database(server.url) as large:
        compare("PostgreSQL", [small, large], runs)


def compare(title, urls, runs):
    messages = [message for message in inputs.read(inputs.web()) if message["name"] == NAME]
    with ExitStack() as stack:
        both = [screens(stack, url, messages, size) for url, size in zip(urls, SIZES, strict=True)]
        for label in both[0]:
            turns = runs if label == "CLI" else 10 * runs
            rounds = [[seconds(each[label]) for each in both] for _ in range(turns)]
            small, large = map(median, zip(*rounds, strict=True))
            figures = f"{small * 1e3:.1f} ms, then {large * 1e3:.1f} ms; ratio {large / small:.2f}"
            print(f"{title}, {label}: {figures}", flush=True)


def screens(stack, url, messages, size):
    with Namesakes(url, create=True) as ns:
        ns.add(messages)
    db = stack.enter_context(Database.open(Settings(db=url)))
    with db.write() as connection:
        for pages_each, insertion in _FILLERS:
            statement = f"{_NUMBERS} INSERT INTO {insertion}"
            kind = "BLOB" if db.is_sqlite else "BYTEA"
            connection.execute(text(statement.format(count=size // pages_each, bytes=kind)))
        assert connection.scalar(text("SELECT count(*) FROM pages")) == size + len(messages)
        if not db.is_sqlite:
            connection.execute(text("ANALYZE"))  # as autovacuum soon would
    address = stack.enter_context(served(url))
    return {label: partial(query, db, sql) for label, sql in QUERIES.items()} | {
        "HTTP, API": lambda: urlopen(f"{address}api/people?name={quote(NAME)}").read(),
        "HTTP, page": lambda: urlopen(f"{address}people?name={quote(NAME)}").read(),
        "CLI": lambda: measure(NAMESAKES, "people", NAME, "--db", url),
    }


def query(db, sql):
    with db.read() as connection:
        assert connection.execute(text(sql), {"name": NAME}).all()


if __name__ == "__main__":
    main(__doc__, sqlite, postgresql)
