"""What an agent has got done: its metrics, its log lines, and whether it is alive."""

import logging
import time
from collections.abc import Sequence

from prometheus_client import Counter, Gauge, Histogram

from namesakes.errors import Outage
from namesakes.records import Record

log = logging.getLogger(__name__)

_STAGE = ["stage"]
_RECORDS = Counter("namesakes_records", "Records taken in and finished, repeats included.", _STAGE)
_BYTES = Counter("namesakes_record_bytes", "The size of those records.", _STAGE)
_OUTPUTS = Counter("namesakes_outputs", "Messages handed to the next stage.", _STAGE)
_OUTAGES = Counter("namesakes_outages", "Attempts that failed for want of the database or Kafka.", _STAGE)
_LAG = Gauge("namesakes_lag_records", "Unfinished records in this worker's partitions.", _STAGE)
_STALL = Gauge("namesakes_stalled_seconds", "Time since a batch was finished or nothing was waiting.", _STAGE)
_BATCH = Histogram(
    "namesakes_batch_seconds",
    "Time for one batch.",
    _STAGE,
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
)
_FRESHNESS = Histogram(
    "namesakes_freshness_seconds",
    "Time from the Kafka timestamp of a batch's oldest record to the end of the batch.",
    _STAGE,
    buckets=(0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3600, 86400),
)
_REPORT_INTERVAL = 10


class Progress:
    def __init__(self, stage: str, stall_seconds: int) -> None:
        self.stage = stage
        self.ready = False  # in its group, and not held up by an outage
        self._stall_seconds = stall_seconds
        self._advanced = self._tried = self._reported = time.monotonic()
        self._unreported = 0
        for metric in (_RECORDS, _BYTES, _OUTPUTS, _OUTAGES, _BATCH, _FRESHNESS):
            metric.labels(stage)  # a series must exist at zero for its first rise to show
        _STALL.labels(stage).set_function(lambda: time.monotonic() - self._advanced)

    @property
    def alive(self) -> bool:
        """Retrying through an outage counts, since a restart would not help."""
        return time.monotonic() - max(self._advanced, self._tried) < self._stall_seconds

    def finished(self, records: Sequence[Record], outputs: int, seconds: float) -> None:
        self._advance()
        self._unreported += len(records)
        _RECORDS.labels(self.stage).inc(len(records))
        _BYTES.labels(self.stage).inc(sum(len(record.data) for record in records))
        _OUTPUTS.labels(self.stage).inc(outputs)
        _BATCH.labels(self.stage).observe(seconds)
        oldest = min(record.stamp for record in records)
        _FRESHNESS.labels(self.stage).observe(max(0, time.time() - oldest.timestamp()))

    def held_up(self, outage: Outage) -> None:
        self.ready = False
        self._tried = time.monotonic()
        _OUTAGES.labels(self.stage).inc()
        log.warning("retrying after an outage", extra={"facts": {"stage": self.stage, "cause": str(outage)}})

    def measured(self, lag: int) -> None:
        _LAG.labels(self.stage).set(lag)
        if not lag:
            self._advance()
        if self._unreported and time.monotonic() - self._reported > _REPORT_INTERVAL:
            log.info(
                "progress", extra={"facts": {"stage": self.stage, "records": self._unreported, "lag": lag}}
            )
            self._unreported, self._reported = 0, time.monotonic()

    def _advance(self) -> None:
        self.ready = True
        self._advanced = time.monotonic()
