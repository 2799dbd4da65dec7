"""Nothing is lost, and nothing is counted twice."""

import json
from datetime import timedelta

import pytest
from msgspec.structs import replace

from namesakes.accounts.ledger import counts
from namesakes.errors import Outage
from namesakes.names.name import parse_name
from namesakes.names.watchlist import Watched
from namesakes.pipeline import extractor, rejects, weighter
from namesakes.pipeline.stages import open_stage
from namesakes.store.watchlist import watch
from namesakes.store.writer import Writer
from tests.pipeline.local import STAMP, page, records

NAMELESS = {"url": "https://n.example/", "text": "Ada Quill writes."}
MIXED = [
    page("1", "a"),
    b"{not json\0\xff",
    {"text": "Ada Quill"},
    NAMELESS,
    page("2", status=503),
    page("3", "a"),
]


def totals(local):
    with local.db.read() as connection:
        counted = counts(connection)
    rejected = sum(reason.total for reason in rejects.reasons(local.db, None, 0))
    return counted["filed"], counted.total() - counted["filed"], rejected


def test_each_record_is_accounted_for_once(local):
    for _ in range(2):
        summary = local.run(*MIXED, source="crawl.jsonl")
        assert (
            (summary.stored, summary.skipped.total(), summary.rejected.total()) == totals(local) == (2, 1, 3)
        )
    origins = [str(origin) for reason in rejects.reasons(local.db, None, 9) for origin, _ in reason.examples]
    assert sorted(origins) == ["crawl.jsonl:2", "crawl.jsonl:3", "crawl.jsonl:4"]
    assert [record.data for record in rejects.rejected_records(local.db, None)] == [
        MIXED[1],
        *(json.dumps(each).encode() for each in MIXED[2:4]),
    ]


def test_a_topic_that_is_made_anew_is_counted_from_its_start(local):
    old = records([page(path, "a") for path in "1234"], "pages/0")
    new = [
        replace(each, stamp=STAMP + timedelta(1))
        for each in records([page(p, "b") for p in "567"], "pages/0")
    ]
    stage = open_stage("extractor", local.settings)
    for batch in (old, old[1:], new[:1], new[1:], new):
        list(stage(batch))
    assert totals(local) == (7, 0, 0)


def test_another_record_at_the_same_origin_is_another_reject(local):
    local.run(b"one", source="crawl.jsonl")
    local.run(b"two", source="crawl.jsonl")
    assert totals(local) == (0, 0, 2)


def test_a_replay_after_a_fix_moves_records_out_of_the_rejects(local):
    many = [NAMELESS | {"url": f"https://n.example/{n}"} for n in range(120)]
    assert "watch add" in local.run(b"?", *many).examples["no source of names"]
    watch(local.db, [Watched(parse_name("Ada Quill"), "", ())])
    assert rejects.replay(local.db, local.settings, None).stored == 120
    assert totals(local) == (120, 0, 1)
    assert len(local.rows()) == 120


@pytest.mark.parametrize(
    ("owner", "attribute"), [(extractor, "Extracted"), (weighter, "Weighted"), (Writer, "add")]
)
def test_a_page_on_which_a_stage_raises_is_rejected_alone_and_can_be_replayed(
    local, monkeypatch, owner, attribute
):
    working = getattr(owner, attribute)

    def faulty(*arguments):
        filings = [each.filing for each in arguments[1]] if owner is Writer else [arguments[0]]
        if any("//2." in filing.url for filing in filings):
            raise ZeroDivisionError
        return working(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, attribute, faulty)
        summary = local.run(*(page(path, "a") for path in "1234"))
    assert (summary.stored, dict(summary.rejected)) == (3, {"internal error": 1})
    assert list(local.people()) == ["134"]

    assert rejects.replay(local.db, local.settings, None).stored == 1
    assert list(local.people()) == ["1234"]
    assert totals(local) == (4, 0, 0)


def test_a_batch_of_rosters_is_worked_on_in_parts(local):
    names = [f"Ada Q{a}{b}" for a in "aeiou" for b in "bcdfg"]
    rosters = [page(f"r{number}", name=names, text="The crew met. " * 10_000) for number in range(7)]
    parts = list(open_stage("extractor", local.settings)(records(rosters)))
    assert [len(part) for part in parts] == [50, 50, 50, 25]
    assert totals(local) == (7, 0, 0)


def test_an_outage_rejects_nothing_and_counts_nothing(local, monkeypatch):
    def down(*_):
        raise Outage("down")

    monkeypatch.setattr(Writer, "add", down)
    with pytest.raises(Outage):
        local.run(page("1", "a"))
    assert totals(local) == (0, 0, 0)
