"""What a whole process costs, start-up included."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.inputs import reference

NAMESAKES = Path(sys.executable).with_name("namesakes")


class Cost(NamedTuple):
    cpu: float
    clock: float
    megabytes: float


def measure(*command, folder=None):
    """Run a command in a folder, by default an empty one, so that its database is new."""
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), cwd=folder or empty, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode == 0, command
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1000)


def lean(path, *options):
    return measure(sys.executable, reference("tools/lean.py"), path, *options)


def medians(runs, *jobs):
    """Each job's median cost. The jobs take turns, so that a change in the machine's pace hits them all."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def compare(work, pages, ours, peer, theirs, by="cpu"):
    rate, peer_rate = pages / getattr(ours, by), pages / getattr(theirs, by)
    print(
        f"{work}: {rate:.0f} pages per {by} second, {ours.megabytes:.0f} MB; "
        f"{peer}: {peer_rate:.1f}, {theirs.megabytes:.0f} MB; ratio {rate / peer_rate:.2f}",
        flush=True,
    )


def main(description, *parts):
    """Run the functions named on the command line, or all. Each takes the number of runs."""
    known = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=", ".join(known))
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for name in arguments.parts or known:
        known[name](arguments.runs)
