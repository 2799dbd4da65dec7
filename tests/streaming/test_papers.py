"""The papers' methods give the same people through Kafka as from files."""

import gzip
import json
import random
from itertools import islice

import pytest

from tests.streaming.deployment import people


@pytest.mark.parametrize("method", ["long-shi", "k-medoids"])
def test_the_clusters_are_those_of_run(deployment, reference, method):
    deployment.worker("all", method=method)
    with gzip.open(reference / "data" / "web.jsonl.gz") as lines:
        records = [{"fetched_at": "2026-01-01T00:00:00Z"} | json.loads(line) for line in islice(lines, 200)]
    file, local = deployment.folder / "pages.jsonl", f"sqlite:///{deployment.folder}/local.db"
    file.write_text("\n".join(map(json.dumps, records)))
    deployment.run("run", file, db=local, method=method)

    random.Random(3).shuffle(records)
    for half in records[:100], records[100:]:
        file.write_text("\n".join(map(json.dumps, half)))
        deployment.run("feed", file)
        deployment.drain()

    expected = people(deployment.run("export", db=local))
    assert len({record["name"] for record in records}) < len(expected) < len(records)
    assert people(deployment.run("export")) == expected
