"""The rejects that wait in the database, as a Prometheus gauge."""

import time
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from namesakes.errors import NamesakesError
from namesakes.store.database import Database
from namesakes_services.status import RejectCount, count_rejects


class RejectsCollector(Collector):
    def __init__(self, db: Database) -> None:
        self._db = db
        self._counts: list[RejectCount] = []
        self._due = 0.0

    def describe(self) -> Iterator[GaugeMetricFamily]:
        yield _family()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        started = time.monotonic()
        if started >= self._due:
            with suppress(NamesakesError), self._db.read() as connection:  # an outage leaves the last counts
                self._counts = count_rejects(connection)
            # However large the table, counting takes a hundredth of the time.
            self._due = started + 100 * (time.monotonic() - started)
        family = _family()
        for row in self._counts:
            family.add_metric([row.stage, row.reason], row.records)
        yield family


def _family() -> GaugeMetricFamily:
    return GaugeMetricFamily(
        "namesakes_rejects", "Rejects in the whole database.", labels=["stage", "reason"]
    )
