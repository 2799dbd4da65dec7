"""Stored data outlives the model."""

import random

import pytest
from msgspec.structs import replace

from namesakes.errors import NamesakesError
from namesakes.pipeline import local as locally
from namesakes.pipeline.reindex import reindex
from namesakes.pipeline.stages import open_stage
from tests.pipeline.local import Local, by_person, page, records, without_ids
from tests.pipeline.test_order import crawl


@pytest.fixture
def strict(tmp_path):
    path = tmp_path / "strict.toml"
    path.write_text('extends = "long-shi"\nweighting.query = "f3"\nclustering.threshold = 0.7\n')
    return str(path)


def test_the_recipe_is_remembered_and_another_is_refused(local, strict):
    local.run(page("1", "a"))
    assert locally.run([], local.db, replace(local.settings, method=None)).recipe.method.name == "long-shi"
    with pytest.raises(NamesakesError, match="namesakes reindex"):
        locally.run(records([page("2", "a")]), local.db, replace(local.settings, method=strict))
    assert list(local.people()) == ["1"]


def test_a_reindex_that_is_killed_resumes_and_equals_a_fresh_run(local, strict):
    pages = crawl(random.Random(1))
    local.run(*pages)
    before = by_person(local.rows())

    def dying(keys):
        yield keys[0]
        raise KeyboardInterrupt

    settings = replace(local.settings, method=strict)
    with pytest.raises(KeyboardInterrupt):
        reindex(local.db, settings, dying)
    assert reindex(local.db, replace(settings, method=None))[1] == 1

    with Local("sqlite://", method=strict) as fresh:
        fresh.run(*pages)
        assert without_ids(local.rows()) == without_ids(fresh.rows())
    assert before.keys() < by_person(local.rows()).keys()  # a stricter threshold only splits people


@pytest.mark.parametrize("left_before", [1, 2])
def test_a_message_left_in_a_topic_is_recomputed(local, left_before):
    stages = ["extractor", "weighter", "clusterer"]
    local.run(page("1", "a"))
    batch, settings = records([page("2", "a"), page("3", "b")]), local.settings
    for number, stage in enumerate(stages):
        if number == left_before:
            settings = replace(settings, method="k-medoids")
            reindex(local.db, settings)
        batch = records([message.value for part in open_stage(stage, settings)(batch) for message in part])
    with Local("sqlite://", method="k-medoids") as fresh:
        fresh.run(page("1", "a"), page("2", "a"), page("3", "b"))
        assert vectors(local) == vectors(fresh)


def vectors(pipeline):
    with pipeline.db.read() as connection:
        return sorted(map(bytes, connection.exec_driver_sql("SELECT vector FROM contents").scalars()))
