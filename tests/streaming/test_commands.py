"""`init`, `feed` and `status`, reading a topic, and what stops a worker before it starts."""

import base64
import gzip
import json
import random
import socket
from datetime import UTC, datetime

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete
from aiokafka.structs import OffsetAndMetadata
from sqlalchemy import make_url

from namesakes.errors import NamesakesError
from namesakes_services.kafka.reading import as_record, new_consumer, read_topic
from tests.streaming.deployment import Deployment, page


def noise(size):
    return base64.b64encode(random.Random(size).randbytes(size * 3 // 4)).decode()


def create(deployment, topic, configuration):
    assert deployment.admin(lambda admin: admin.create(topic, 1, configuration)) is None


def error_of(deployment, *arguments, **changes):
    error = deployment.invoke(*arguments, **changes).exception
    assert isinstance(error, NamesakesError), error
    return str(error)


def test_init_can_be_repeated_and_leaves_the_crawlers_topic_alone(bare):
    topic = bare.settings.input_topic
    create(bare, topic, {"max.message.bytes": "200000", "cleanup.policy": "compact"})
    before = bare.admin(lambda admin: admin.configuration(topic))
    assert bare.run("init").count("Created the topic") == 2
    assert "Created" not in bare.run("init")
    assert bare.admin(lambda admin: admin.configuration(topic)) == before
    assert [backlog.partitions for backlog in bare.backlogs()] == [1, 4, 4]


@pytest.mark.parametrize("configuration", [{"cleanup.policy": "compact"}, {"max.message.bytes": "200000"}])
def test_a_topic_that_would_lose_or_refuse_pages_is_named(bare, configuration):
    topic = bare.settings.routes[1].sink
    create(bare, topic, configuration)
    for command in (["init"], ["worker", "weighter"]):
        message = error_of(bare, *command)
        assert topic in message
        assert next(iter(configuration)) in message


def test_feed_publishes_a_10_mb_page_and_gives_all_records_one_stamp(deployment):
    records = [page(1), page(2, text=noise(10_000_000)), *map(page, range(3, 900))]
    (deployment.folder / "pages.jsonl.gz").write_bytes(gzip.compress(b"\n".join(records), 0))
    before = datetime.now(UTC).replace(microsecond=0)
    output = deployment.run("feed", deployment.folder / "pages.jsonl.gz")
    assert output == f"899 stored in {deployment.settings.input_topic}, 0 skipped, 0 rejected\n"
    published = list(read_topic(deployment.settings))
    assert sorted(record.data.strip() for record in published) == sorted(records)
    (stamp,) = {record.stamp for record in published}
    assert before <= stamp <= datetime.now(UTC)


def test_feed_rejects_only_what_is_damaged_or_too_large_for_the_topic(bare):
    create(bare, bare.settings.input_topic, {"max.message.bytes": "100000"})
    bare.run("init")
    whole, cut = bare.folder / "whole.jsonl", bare.folder / "cut.jsonl.gz"
    whole.write_bytes(b"\n".join([page(1), page(2, text=noise(200_000)), page(3)]))  # one batch for Kafka
    cut.write_bytes(gzip.compress(page(4, text=noise(900_000)))[:-500])

    assert bare.run("feed", whole, cut).endswith(", 0 skipped, 2 rejected\n")
    assert sorted(record.data.strip() for record in read_topic(bare.settings)) == [page(1), page(3)]
    assert bare.query("SELECT source, position, reason FROM rejects ORDER BY source") == [
        (str(cut), 1, "damaged file"),
        (str(whole), 2, "too large for the topic"),
    ]


def test_a_topic_is_read_to_its_present_end_with_no_group(deployment):
    topic = deployment.settings.input_topic
    assert list(read_topic(deployment.settings)) == []
    deployment.produce([b"first", None], partition=1)
    deployment.produce([b"aborted"], partition=1, abort=True, transactional_id=topic)
    deployment.produce([b"last"], partition=1, transactional_id=topic)
    deployment.produce([bytes(3_000_000)] * 4, partition=3)

    records = read_topic(deployment.settings)
    found = [next(records)]
    deployment.produce([b"too late"], partition=3)
    found += records
    assert sorted((str(record.origin), record.data[:9]) for record in found) == [
        (f"{topic}/1:0", b"first"),
        (f"{topic}/1:1", b""),
        (f"{topic}/1:4", b"last"),
        *((f"{topic}/3:{offset}", bytes(9)) for offset in range(4)),
    ]
    abandoned = read_topic(deployment.settings)
    next(abandoned)
    abandoned.close()
    assert deployment.backlogs()[0].done == 0


@pytest.mark.parametrize("timestamp", [-1, 1_800_000_000_000_000_000])
def test_a_missing_or_absurd_timestamp_is_the_oldest_time(timestamp):
    assert as_record("pages", 0, 0, b"{}", timestamp).stamp == datetime(1970, 1, 1, tzinfo=UTC)


def test_status_names_an_empty_topic_missing_workers_and_expired_records(deployment):
    route = deployment.settings.routes[0]
    result = deployment.invoke("status")
    assert result.exit_code == 1
    assert f"Problem: Nothing has been written to {route.source}." in result.output
    assert "Problem: No weighter is running." in result.output

    async def fall_behind(admin):
        partition = TopicPartition(route.source, 0)
        async with new_consumer(deployment.settings, group_id=route.group) as consumer:
            consumer.assign([partition])
            await consumer.commit({partition: OffsetAndMetadata(2, "")})
        await admin.delete_records({partition: RecordsToDelete(5)})

    deployment.produce(map(page, range(9)), partition=0)
    deployment.admin(fall_behind)
    status = json.loads(deployment.invoke("status", "--json").output)
    assert (status["stages"][0]["lag"], status["stages"][0]["expired"]) == (4, 3)
    assert any("deleted 3 records before the extractor read them" in line for line in status["problems"])
    assert deployment.run("status", kafka=None) == "Filed 0 records; the database holds 0 pages.\n"


def test_a_worker_names_what_it_lacks(bare):
    assert (
        error_of(bare, "worker", "all")
        == f"Kafka has no topic {bare.settings.input_topic}. Run `namesakes init`."
    )
    bare.run("init", db=f"sqlite:///{bare.folder}/other.db")
    assert "has no Namesakes tables" in error_of(bare, "worker", "all")
    bare.run("init")
    wrong = make_url(bare.settings.db).set(username="nobody", password="hunter-2").render_as_string(False)
    message = error_of(bare, "worker", "all", db=wrong)
    assert "nobody" in message
    assert "hunter" not in message
    bare.query("UPDATE namesakes_version SET version_num = '9999' RETURNING 1")
    assert "from a newer release" in error_of(bare, "worker", "all")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Set NAMESAKES_KAFKA"),
        ({"kafka": "kafka://me:hunter-2@127.0.0.1:1"}, "must be HOST:PORT"),
        ({"kafka": "127.0.0.1:port"}, "must be HOST:PORT"),
        ({"input_topic": "two words"}, "NAMESAKES_INPUT_TOPIC is not valid"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, message):
    error = error_of(Deployment(tmp_path), "worker", "all", **settings)
    assert message in error
    assert "hunter" not in error


def test_an_unreachable_broker_gets_one_line(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with Deployment(tmp_path, kafka=address) as deployment:
            worker = deployment.worker("all")
            assert worker.child.wait(120) == 1
    assert worker.output == f"namesakes: Cannot reach Kafka at {address}: nothing listens there.\n"
