import gzip
import json
import tarfile
from itertools import islice

import pytest


@pytest.fixture(scope="session")
def weps(reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weps")
    with tarfile.open(reference / "data" / "weps-layout.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "weps-layout"


@pytest.fixture(scope="session")
def small_set(reference, tmp_path_factory):
    """Three names of `snippets`, with their gold beside them."""
    folder = tmp_path_factory.mktemp("set")
    with (reference / "data" / "snippets.gold.jsonl").open() as lines:
        gold = list(islice(lines, 3))
    names = {json.loads(line)["name"] for line in gold}
    with gzip.open(reference / "data" / "snippets.jsonl.gz") as lines:
        (folder / "small.jsonl").write_bytes(b"".join(x for x in lines if json.loads(x)["name"] in names))
    (folder / "small.gold.jsonl").write_text("".join(gold))
    return folder / "small.jsonl"
