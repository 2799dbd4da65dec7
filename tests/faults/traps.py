"""Stop a worker in the middle of a batch of pages, so that a fault is sure to find work in flight.

As a script, this is `namesakes worker STAGE`. The first worker to reach the point that a file
`trap-STAGE-POINT` names renames it to `held-PID`, and waits for as long as that exists.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine, event

from namesakes.pipeline import stages
from namesakes.store import pulse
from namesakes_services.cli.app import main

FETCHED = "fetched"  # and nothing done yet
WRITING = "writing"  # about to commit a transaction, with all its locks
COMPUTED = "computed"  # the database has it, but nothing is published or acknowledged


def trap_file(folder, stage, point):
    return folder / f"trap-{stage}-{point}"


def held_file(folder, pid):
    return folder / f"held-{pid}"


def _open_stage(name, settings, open_stage=stages.open_stage):
    stage, has_pages = open_stage(name, settings), False

    def reach(point):
        held = held_file(Path(), os.getpid())
        if has_pages:
            with suppress(FileNotFoundError):
                trap_file(Path(), name, point).rename(held)
        while held.exists():
            time.sleep(0.05)

    def trapped(records):
        nonlocal has_pages
        has_pages = any(len(record.data) > 500 for record in records)  # the bad records are shorter
        reach(FETCHED)
        for outputs in stage(records):
            reach(COMPUTED)
            yield outputs

    event.listen(Engine, "commit", lambda _: reach(WRITING))
    return trapped


if __name__ == "__main__":
    stages.open_stage = _open_stage
    pulse.SILENCE_SECONDS = 6  # as short as the tests' group timeout
    sys.argv.insert(1, "worker")
    main()
