"""The commands that read the input topic or change the watchlist, beside a running worker."""

import json

from tests.streaming.deployment import page, people

FIRST, SECOND = "Mirela Voskuijlen", "Tobiah Quennell"


def duet(number):
    return page(number, name=None, text=f"{FIRST} and {SECOND} played a duet in concert number {number}.")


def test_preview_a_changed_watchlist_and_a_backfill(deployment):
    def filed(name):
        rows = deployment.query("SELECT name, url FROM current_clusters")
        return sorted(int(url.rpartition("/")[2]) for under, url in rows if under == name)

    def send(*numbers):
        deployment.produce(map(duet, numbers))
        deployment.drain()

    def accounts():
        status = json.loads(deployment.run("status", "--json"))
        return status["filed"], status["skipped"], status["stages"]

    deployment.run("watch", "add", FIRST)
    deployment.produce(map(duet, range(3)), partition=0)
    shown = deployment.run("preview", "--limit", 2)
    assert FIRST in shown
    assert [f"https://example.org/{number}" in shown for number in range(3)] == [True, True, False]
    groups = [group for group, _ in deployment.admin(lambda admin: admin.list_consumer_groups())]
    assert not [group for group in groups if group.startswith(deployment.settings.kafka_prefix)]
    assert (deployment.backlogs()[0].lag, filed(FIRST)) == (3, [])

    deployment.worker("all")
    deployment.drain()
    deployment.run("watch", "add", SECOND)
    send(3)
    assert (filed(FIRST), filed(SECOND)) == ([0, 1, 2, 3], [3])

    deployment.run("watch", "remove", FIRST)
    send(4)
    assert (filed(FIRST), filed(SECOND)) == ([0, 1, 2, 3], [3, 4])

    before = accounts()
    deployment.run("watch", "backfill", SECOND)
    assert (filed(FIRST), filed(SECOND)) == ([0, 1, 2, 3], [0, 1, 2, 3, 4])
    assert accounts() == before

    send(5)  # the clusterer's cached copy of the name knows nothing of the backfill
    assert filed(SECOND) == [0, 1, 2, 3, 4, 5]
    (deployment.folder / "all.jsonl").write_bytes(b"\n".join(map(duet, range(6))))
    local = f"sqlite:///{deployment.folder}/local.db"
    deployment.run("watch", "add", SECOND, db=local)
    deployment.run("run", deployment.folder / "all.jsonl", db=local)
    streamed = [person for person in people(deployment.run("export")) if f'"name": "{SECOND}"' in person[0]]
    assert streamed == people(deployment.run("export", db=local))
