"""Back up and restore with the very commands of the operator's guide."""

import json
import os
import random
import re
import signal
import subprocess

from tests.conftest import ROOT
from tests.faults.crawl import bad_record, crawl
from tests.servers.kafka import write_groups_tool
from tests.servers.postgres import binaries, new_database
from tests.streaming.deployment import Deployment, people


def follow_the_guide(deployment, step, **variables):
    section = (ROOT / "docs/operations.md").read_text().split("## Backup and restore")[1].split("\n## ")[0]
    backup, restore = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    write_groups_tool(deployment.folder)
    path = os.pathsep.join([str(deployment.folder), str(binaries()), os.environ["PATH"]])
    subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", {"backup": backup, "restore": restore}[step]],
        env=os.environ | deployment.environment() | variables | {"PATH": path},
        cwd=deployment.folder,
        check=True,
    )


def outcome(deployment):
    status = json.loads(deployment.invoke("status", "--json").stdout)
    return people(deployment.run("export")), status["filed"], status["skipped"], status["rejects"]


def test_a_restored_dump_and_a_replay_give_the_same_clusters(web, kafka, postgres, postgres_url, tmp_path):
    rng = random.Random(5)
    names = sorted(web)[:2]
    records = crawl(web, names, rng)
    stored, on_the_way, unread, later = ([*records[part::4], bad_record(rng)] for part in range(4))
    with Deployment(tmp_path, kafka=kafka, db=postgres_url) as deployment:

        def work(agents, until):
            worker = deployment.worker(agents)
            deployment.wait_until(lambda: not any(backlog.lag for backlog in deployment.backlogs()[:until]))
            assert worker.stop(signal.SIGTERM) == 0

        deployment.run("init")
        deployment.run("watch", "add", *names)
        deployment.produce(stored)
        work("all", until=3)
        query = "SELECT min(person_id), max(person_id) FROM people GROUP BY name ORDER BY count(*) DESC"
        deployment.run("merge", *deployment.query(query)[0])
        deployment.produce(on_the_way)
        work("extractor", until=1)
        deployment.produce(unread)
        follow_the_guide(deployment, "backup")
        deployment.produce(later)
        work("all", until=3)
        expected = outcome(deployment)

        with new_database(postgres) as new:
            follow_the_guide(deployment, "restore", NEW_DB=new)
            deployment.values["db"] = new
            extractor, weighter, clusterer = deployment.backlogs()
            assert extractor.lag == len(unread) + len(later)
            assert weighter.done and clusterer.done, "the replay starts at the backup, not at zero"
            assert outcome(deployment) != expected
            work("all", until=3)
            assert outcome(deployment) == expected
