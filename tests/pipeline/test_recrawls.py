"""A recrawl updates evidence and never destroys it."""

from datetime import UTC, datetime

import pytest

from tests.pipeline.local import TOPICS, page


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("kept", "other"),
    [
        (page("p", "b", day=2), page("p", "a")),
        (page("p", "b"), page("p", day=2, text="Subscribe to read on.")),
        (page("p", "b"), page("p", day=2, title="Ada Quill", text="Subscribe to read on.")),
        (page("p", "b"), page("p", "a", day=2, status=500)),
        (page("p", text="", snippet=f"Ada Quill {TOPICS['b']}"), page("p", day=2, text="Subscribe.")),
    ],
    ids=["newer", "paywall", "paywall under the headline", "error page", "paywall after a snippet"],
)
def test_the_best_version_is_kept(local, kept, other, order):
    for version in [kept, other][::order]:
        local.run(version)
    [row] = local.rows()
    assert row["snippet"] == f"Ada Quill {TOPICS['b']}"
    assert row["fetched_at"] == datetime.fromisoformat(kept["fetched_at"])


def test_a_404_counts_even_before_the_page_and_only_while_it_is_the_latest(local):
    local.run({"url": "https://p.example/#x", "status": 410, "fetched_at": "2026-01-05T00:00:00Z"})
    local.run(page("p", "a", day=3), page("p", day=4, status=404))
    assert [row["gone_at"] for row in local.rows()] == [datetime(2026, 1, 5, tzinfo=UTC)]
    local.run(page("p", "a", day=6))
    assert [row["gone_at"] for row in local.rows()] == [None]


def test_one_page_under_tracking_parameters_keeps_the_url_as_sent(local):
    later = "https://P.example:443/?utm_campaign=x#top"
    local.run(page("p", "a"), page("p", "a", day=2, url=later))
    assert [row["url"] for row in local.rows()] == [later]


def test_a_page_is_filed_under_a_name_that_it_never_spells(local):
    local.run(page("p", text="", snippet="Nothing here."))
    assert [(row["mention"], row["snippet"]) for row in local.rows()] == [("absent", "Nothing here.")]


def test_awkward_fields_are_stored(local):
    url = "https://p.example/" + "".join(f"{n:x}" for n in range(2500))
    local.run(page("p", url=url, title="A\0 ti\ud800tle'); DROP TABLE pages; --", text="Ada\0 Quill\udfff"))
    [row] = local.rows()
    assert (row["url"], row["title"], row["snippet"]) == (url, "A title'); DROP TABLE pages; --", "Ada Quill")
