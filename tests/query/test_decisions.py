"""`explain` gives the scorer's own verdicts."""

import random
from itertools import combinations

import pytest

from namesakes import Namesakes
from namesakes.methods.evidence import Kind
from tests.pipeline.test_order import crawl
from tests.query.world import page, page_id, person, url


def check(decision):
    assert {share.evidence for share in decision.shares} == set(Kind)
    total = decision.baseline + sum(share.log_odds for share in decision.shares)
    assert total == pytest.approx(decision.log_odds, abs=0.06)


def test_a_merge_is_owed_to_the_words_that_the_pages_share(lite, cli):
    for why in (
        lite.explain(page_id(lite, "cellist")),
        lite.explain(*(page_id(lite, "cellist", n) for n in (0, 1))),
    ):
        check(why.decision)
        assert why.decision.merged and why.decision.chance > why.decision.needed
        assert {share.evidence: share.log_odds for share in why.decision.shares}[Kind.NEAR] > 1
    said = cli("explain", url("cellist", 0), url("cellist", 1))
    assert "and merged them" in said and Kind.NEAR in said


def test_people_with_nothing_in_common_are_still_weighed(lite):
    why = lite.explain_people(person(lite, "dentist"), person(lite, "cellist"))
    check(why.decision)
    assert (why.decision.merged, why.decision.pages) == (False, (3, 4))
    assert why.decision.chance < 0.1
    assert min(why.decision.shares, key=lambda share: share.log_odds).evidence in why.summary


def test_the_rule_that_parted_two_people_is_named(lite):
    lite.add(
        page(
            "dentist",
            n,
            name="Bo Chan",
            text=page("dentist", n)["text"].replace("Ann Lee", f"Bo {initial}. Chan"),
        )
        for n, initial in ((8, "B"), (9, "C"))
    )
    why = lite.explain_people(person(lite, "dentist", 8), person(lite, "dentist", 9))
    assert "differ in middle initial" in why.summary
    assert "facts that conflict" in why.decision.rule


def test_a_method_without_a_scorer_is_explained_without_one(tmp_path):
    with Namesakes(f"sqlite:///{tmp_path}/namesakes.db", create=True, method="long-shi") as ns:
        ns.add([page("dentist", 0), page("dentist", 1)])
        why = ns.explain(page_id(ns, "dentist"))
    assert why.links and why.decision is None


@pytest.mark.parametrize("seed", range(2))
def test_every_verdict_agrees_with_the_stored_people(tmp_path, seed):
    chance = random.Random(seed)
    with Namesakes(f"sqlite:///{tmp_path}/namesakes.db", create=True) as ns:
        ns.add(crawl(chance))
        rows = [row for row in ns.export(name="Ada Quill") if not row["copy_of"]]
        pairs = list(combinations(rows, 2))
        together = [pair for pair in pairs if pair[0]["person_id"] == pair[1]["person_id"]]
        assert together
        for first, second in together + chance.sample(pairs, 40):
            decision = ns.explain(first["page_id"], second["page_id"]).decision
            check(decision)
            assert decision.merged == (first["person_id"] == second["person_id"])
            assert not decision.merged or decision.chance >= decision.needed
