import asyncio
import json
from uuid import uuid4

import pytest
from aiokafka import AIOKafkaConsumer

from namesakes import NamesakesError
from tests.query.world import page


async def read(kafka, topic, count):
    async with AIOKafkaConsumer(topic, bootstrap_servers=kafka, auto_offset_reset="earliest") as consumer:
        return [json.loads((await asyncio.wait_for(consumer.getone(), 60)).value) for _ in range(count)]


def test_publishing_resumes_and_keeps_a_name_in_order(lite, cli, kafka):
    topic = f"changes-{uuid4().hex}"
    assert "Published 12 changes" in cli("publish", "--kafka", kafka, "--topic", topic)
    lite.add([page("cellist", 5)])
    assert "Published 1 change " in cli("publish", "--kafka", kafka, "--topic", topic)
    messages = asyncio.run(read(kafka, topic, 13))
    assert [message["change_id"] for message in messages] == list(range(1, 14))
    assert messages[-1]["url"] == page("cellist", 5)["url"]
    with pytest.raises(NamesakesError, match="carries pages"):
        cli("publish", "--kafka", kafka, "--topic", "crawl.pages")
