"""The ways in which a Faust agent can lose a message, tried on the batch loop with a scripted stage."""

import asyncio
import json
import random
import signal
import sys
from pathlib import Path

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from namesakes_services.agents.cursor import MAX_HELD, MAX_HELD_BYTES
from namesakes_services.kafka.reading import new_consumer
from tests.servers.process import free_ports
from tests.streaming.deployment import get

RELAY = Path(__file__).with_name("relay.py")


def numbered(count, start=0):
    return [b"%d" % number for number in range(start, start + count)]


def relay(deployment, **settings):
    return deployment.spawn(sys.executable, RELAY, **settings)


def backlog(deployment):
    return deployment.backlogs()[0]


def relayed(deployment):
    deployment.wait_until(lambda: not backlog(deployment).lag)
    return deployment.values_in(deployment.settings.routes[0].sink)


@pytest.mark.parametrize(
    ("fault", "message"), [("raise", "ZeroDivisionError"), ("oversize", "refused a message")]
)
def test_a_failed_stage_or_send_stops_the_worker_and_commits_nothing_past_it(deployment, fault, message):
    values = [*numbered(1500), b"cue", *numbered(1500, start=1500)]
    deployment.produce(values, partition=0)
    (deployment.folder / fault).touch()

    failing = relay(deployment)
    assert failing.child.wait(120) == 1
    assert message in failing.output
    assert 0 < backlog(deployment).done <= 1500

    (deployment.folder / fault).unlink()
    relay(deployment)
    assert set(relayed(deployment)) == set(values)


def test_an_outage_is_outlasted_a_hang_is_reported_and_sigterm_finishes_the_batch(deployment):
    (port,), folder = free_ports(1), deployment.folder
    worker = relay(deployment, metrics_port=port, stall_seconds=3)
    deployment.wait_until(lambda: get(port, "/ready")[0] == 200)

    (folder / "outage").touch()
    deployment.produce([b"cue"])
    deployment.wait_until(lambda: worker.output.count("The database is away.") >= 3)
    assert (get(port, "/live")[0], get(port, "/ready")[0], backlog(deployment).lag) == (200, 503, 1)
    (folder / "outage").unlink()
    assert relayed(deployment) == [b"cue"]

    (folder / "hang").touch()
    deployment.produce([b"cue"])
    deployment.wait_until(lambda: get(port, "/live") == (503, '{"extractor": false}'))
    assert (
        "The extractor finishes nothing, with a lag of 1." in deployment.invoke("status", "--wait", 1).output
    )

    worker.child.send_signal(signal.SIGTERM)
    (folder / "hang").unlink()
    assert worker.child.wait(60) == 0
    assert (backlog(deployment).lag, backlog(deployment).workers) == (0, 0)
    log = [json.loads(line) for line in worker.output.splitlines()]
    assert [entry["message"] for entry in (log[0], log[-1])] == ["started", "stopped"]


def test_sigterm_in_an_outage_leaves_the_batch_for_the_next_worker(deployment):
    (deployment.folder / "outage").touch()
    deployment.produce([b"cue"])
    worker = relay(deployment)
    deployment.wait_until(lambda: "The database is away." in worker.output)
    assert worker.stop(signal.SIGTERM) == 0
    assert backlog(deployment).lag == 1


def test_sigterm_in_a_rebalance_is_a_clean_stop(deployment):
    """As when a stage is scaled down. Faust takes the end of its fetcher in a rebalance for a crash."""
    leaving, slow = (relay(deployment, kafka_session_seconds=20) for _ in range(2))
    deployment.wait_until(lambda: all("started" in worker.output for worker in (leaving, slow)))
    deployment.produce(numbered(100))
    relayed(deployment)
    slow.child.send_signal(signal.SIGSTOP)  # the next rebalance waits for it

    async def join_and_signal():
        route = deployment.settings.routes[0]
        async with new_consumer(deployment.settings, group_id=route.group) as third:
            third.subscribe([route.source])
            await asyncio.sleep(3)  # for a heartbeat to tell of the rebalance
            leaving.child.send_signal(signal.SIGTERM)
            await asyncio.sleep(1)
            slow.child.send_signal(signal.SIGCONT)

    asyncio.run(join_and_signal())
    assert leaving.child.wait(60) == 0, leaving.output
    assert "Traceback" not in leaving.output


def test_rebalances_lose_nothing_while_a_batch_is_in_hand(deployment):
    """Faust discards its buffers in a rebalance, and no commit may pass what it discarded."""
    values = [b"cue", *numbered(6000)]
    deployment.produce(values[:1], partition=0)
    (deployment.folder / "hang").touch()
    first = relay(deployment)
    deployment.wait_until((deployment.folder / "cued").exists)
    deployment.produce(values[1:])
    (deployment.folder / "other").mkdir()
    deployment.folder, stuck = deployment.folder / "other", deployment.folder

    for how in (signal.SIGTERM, None):
        before = backlog(deployment).done
        other = relay(deployment)
        deployment.wait_until(lambda before=before: backlog(deployment).done > before)
        deployment.wait_until(lambda other=other: "started" in other.output)
        if how:
            assert other.stop(how) == 0
            values += numbered(2000, start=6000)
            deployment.produce(values[-2000:])
    first.stop()  # with its first batch still in hand
    assert len((stuck / "batches").read_text().splitlines()) == 1
    assert set(relayed(deployment)) == set(values)


def test_any_codec_size_or_gap_is_read_in_bounded_batches(deployment):
    topic, noise = deployment.settings.input_topic, random.Random(1).randbytes(3_000_000)
    deployment.produce([b"expired"] * 5, partition=0)
    deployment.admin(lambda admin: admin.delete_records({TopicPartition(topic, 0): RecordsToDelete(5)}))
    expected = [b"", b"committed", *numbered(2000)]
    deployment.produce([None, *numbered(2000)])
    for partition, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        # Kafka's fetch limit counts a few kilobytes for the first four, and is far below the last.
        large = [f"{codec} {number}".encode().ljust(10_000_000) for number in range(4)]
        large.append(codec.encode().ljust(20) + noise)
        deployment.produce(large, partition=partition, compression_type=codec)
        expected += [value[:20] for value in large]
    deployment.produce([b"aborted"], partition=1, abort=True, transactional_id=topic)
    deployment.produce([b"committed"], partition=1, transactional_id=topic)

    relay(deployment)
    assert sorted(relayed(deployment)) == sorted(expected)
    batches = [
        list(map(int, line.split())) for line in (deployment.folder / "batches").read_text().splitlines()
    ]
    assert 100 < max(count for count, _ in batches) <= MAX_HELD
    assert max(size for _, size in batches) <= MAX_HELD_BYTES + 10_000_000
