"""A person keeps their ID."""

from sqlalchemy import text

from namesakes.cluster.identities import inherit_ids
from tests.pipeline.local import page


def redirects(local):
    with local.db.read() as connection:
        return dict(connection.execute(text("SELECT retired_id, person_id FROM person_redirects")).all())


def test_ids_go_by_largest_overlap_and_then_to_the_older():
    assert inherit_ids([0, 0, 0], [7, 9, 9]) == {0: 9}
    assert inherit_ids([0, 0, 2], [9, 7, None]) == {0: 7}
    assert inherit_ids([0, 1, 1, 1], [7, 7, 7, 9]) == {1: 7}


def test_a_new_page_joins_its_person(local):
    local.run(page("1", "a"), page("2", "b"))
    before = local.people()
    local.run(page("3", "a"), page("4", "c"))
    after = local.people()
    assert (after["13"], after["2"]) == (before["1"], before["2"])
    assert after["4"] not in before.values()


def test_a_bookmark_follows_its_pages_through_a_merge_that_comes_apart(local):
    local.run(page("1", "a"), page("2", "a"), page("3", "b"))
    large, small = local.people()["12"], local.people()["3"]

    local.run(page("4", "ab"))
    assert local.people() == {"1234": large}
    assert redirects(local) == {small: large}

    local.run(page("4", "a", day=2))
    people = local.people()
    assert people["124"] == large
    assert redirects(local) == {small: people["3"]}
