"""Compare a drained deployment with a clean `run` of the same records."""

import json
import tempfile
from pathlib import Path

import zstandard

from namesakes.settings import Settings
from namesakes.store.database import Database
from tests.streaming.deployment import people


def audit(deployment, names, sent, bad, analyst):
    """`sent` is all that the input topic was given, and `bad` has each stage's unreadable records."""
    folder = Path(tempfile.mkdtemp(prefix="clean-", dir=deployment.folder))
    clean = {"db": f"sqlite:///{folder}/clean.db", "kafka": None}
    (folder / "crawl.jsonl").write_bytes(b"\n".join(sorted(sent, reverse=True)))
    deployment.run("watch", "add", *names, **clean)
    with Database.open(Settings(db=clean["db"])) as db:
        analyst.impose_on(db)
    deployment.run("run", folder / "crawl.jsonl", **clean)

    expected = people(deployment.run("export", **clean))
    assert expected
    assert people(deployment.run("export")) == expected, "the clusters differ"

    ours, theirs = (json.loads(deployment.invoke("status", "--json", **o).stdout) for o in ({}, clean))
    assert (ours["filed"], ours["skipped"]) == (theirs["filed"], theirs["skipped"]), "the counts differ"
    accounted = ours["filed"] + sum(ours["skipped"].values()) + len(bad["extractor"])
    assert accounted == ours["stages"][0]["written"] == len(sent)

    rejects = deployment.query("SELECT stage, data FROM rejects")
    assert sorted((stage, zstandard.decompress(data)) for stage, data in rejects) == sorted(
        (stage, record) for stage, records in bad.items() for record in records
    ), "the rejects differ"

    announced = deployment.query("SELECT page_id FROM changes WHERE kind = 'page_added' ORDER BY 1")
    assert announced == deployment.query("SELECT page_id FROM current_clusters ORDER BY 1"), (
        "the feed differs"
    )
