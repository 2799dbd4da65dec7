"""A worker's log: one JSON object a line, on standard error."""

import json
import logging
from datetime import UTC, datetime

_QUIET_SECONDS = 10


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)  # escapes whatever a page might send to a terminal


class _Repeats(logging.Filter):
    """During an outage the Kafka client repeats its complaint ten times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.startswith("namesakes"):
            return True
        line = (record.pathname, record.lineno)
        if record.created - self._shown.get(line, 0) < _QUIET_SECONDS:
            return False
        self._shown[line] = record.created
        return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    handler.addFilter(_Repeats())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("namesakes", "namesakes_services"):
        logging.getLogger(package).setLevel(logging.INFO)
