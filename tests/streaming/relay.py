"""A worker with the real batch loop and a stage that misbehaves on cue.

The stage passes on the first 20 bytes of each record, and notes each batch's size in `batches`.
It misbehaves at the record b"cue", for as long as a file of one of the names below exists.
"""

import asyncio
import sys
import time
from pathlib import Path

from namesakes.errors import NamesakesError, Outage
from namesakes.pipeline.stages import Outgoing
from namesakes_services.agents.worker import work
from namesakes_services.kafka.settings import KafkaSettings


def stage(records):
    with Path("batches").open("a") as batches:
        print(len(records), sum(len(record.data) for record in records), file=batches)
    if any(record.data == b"cue" for record in records):
        Path("cued").touch()
        while Path("hang").exists():
            time.sleep(0.05)
        if Path("raise").exists():
            raise ZeroDivisionError
        if Path("outage").exists():
            raise Outage("The database is away.")
        if Path("oversize").exists():
            yield [Outgoing(b"key", bytes(2_000_000))]
    yield [Outgoing(record.data[:20], record.data[:20]) for record in records]


if __name__ == "__main__":
    settings = KafkaSettings.load()
    try:
        asyncio.run(work(settings, settings.routes[:1], lambda _: stage))
    except NamesakesError as error:
        sys.exit(str(error))
