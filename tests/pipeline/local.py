"""Drive the pipeline as `run` does, on records made in a test."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from itertools import count

from namesakes.pipeline import local
from namesakes.query.export import export_rows
from namesakes.records import Origin, Record
from namesakes.settings import Settings
from namesakes.store.database import Database

STAMP = datetime(2026, 1, 1, tzinfo=UTC)
NAME = "Ada Quill"

# Made-up words, so that each topic is rare and no two have anything in common.
TOPICS = {
    "a": "zorbal quenthic marrowfen ulpidge trancel",
    "b": "vintrope halquist drumbleton ospreal kelvane",
    "c": "jostrum pellagrind wyxford nabbuct sorrelm",
}


def page(path, topics="", day=1, name=NAME, **fields):
    text = f"{name} " + " ".join(TOPICS[topic] for topic in topics)
    url = f"https://{path}.example/"
    return {"url": url, "name": name, "text": text, "fetched_at": f"2026-01-{day:02}T00:00:00Z"} | fields


def records(pages, source="test"):
    encoded = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in pages)
    return [Record(Origin(source, line), data, STAMP) for line, data in enumerate(encoded, 1)]


def paths(rows):
    return "".join(sorted(row["url"].split("/")[2].removesuffix(".example") for row in rows))


class Local:
    def __init__(self, url, **settings):
        self.settings = Settings(db=url, **settings)
        self.db = Database.open(self.settings, create=True)
        self._runs = count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def run(self, *pages, source=None):
        return local.run(records(pages, source or f"run {next(self._runs)}"), self.db, self.settings)

    def rows(self):
        return list(export_rows(self.db))

    def people(self):
        """Each person's ID, by the sorted paths of their pages."""
        return {paths(rows): person for person, rows in by_person(self.rows()).items()}


def by_person(rows):
    people = defaultdict(list)
    for row in rows:
        people[row["person_id"]].append(row)
    return people


def without_ids(rows):
    """What no order of arrival may change: each person's rows, apart from the values of the IDs."""
    return {
        frozenset(tuple(value for key, value in row.items() if not key.endswith("_id")) for row in person)
        for person in by_person(rows).values()
    }
