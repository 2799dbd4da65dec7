"""What a whole process costs, start-up included."""

import argparse
import compileall
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple

import namesakes
import namesakes_services
from benchmarks.inputs import reference
from tests.servers.process import NAMESAKES

# A process's peak memory starts from its parent's, so a small one starts the command.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1000)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu: float
    clock: float
    megabytes: float


def measure(*command, folder=None):
    """Run a command in a folder, by default an empty one, so that its database is new."""
    with tempfile.TemporaryDirectory() as empty:
        launch = [sys.executable, "-ISc", _LAUNCHER, *map(str, command)]
        said = subprocess.run(launch, cwd=folder or empty, stdout=subprocess.PIPE, check=True).stdout
    return Cost(*map(float, said.split()))


@contextmanager
def served(url):
    command = [NAMESAKES, "serve", "--port", "0", "--db", url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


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
    # As pip would have. Otherwise each run might compile its libraries, which costs a peer seconds.
    for folder in (sysconfig.get_path("purelib"), *namesakes.__path__, *namesakes_services.__path__):
        compileall.compile_dir(folder, quiet=2)
    for name in arguments.parts or known:
        known[name](arguments.runs)
