"""Run the code of a released commit, to make the databases that users have."""

import os
import subprocess
import sys

from tests.conftest import ROOT
from tests.prerequisites import missing

FORMAT_1 = "7686e0f"


def unpack(commit, folder):
    """Give a function that runs the `namesakes` command of a commit, and returns what it printed."""
    archive = subprocess.run(["git", "archive", commit, "shared", "services"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        missing(f"clone the repository with its history, which has the release {commit}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    paths = os.pathsep.join(str(folder / part) for part in ("shared", "services"))

    def namesakes(*arguments):
        command = [
            sys.executable,
            "-c",
            "from namesakes_services.cli.app import main; main()",
            *map(str, arguments),
        ]
        environment = os.environ | {"PYTHONPATH": paths}
        return subprocess.run(
            command, env=environment, cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    return namesakes
