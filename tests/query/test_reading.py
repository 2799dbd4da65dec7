import csv
import io
import json
from datetime import date

import pytest

from namesakes import Invalid, NotFound
from namesakes.query.proper_nouns import proper_nouns
from tests.query.world import TOPICS, page, page_id, person, url


def test_people_come_largest_first_with_a_sourced_profile(ns):
    found = ns.people("Ann Lee")
    assert [(p.person_id, p.pages) for p in found.people] == [
        (person(ns, "dentist"), 4),
        (person(ns, "cellist"), 3),
        (person(ns, "geologist"), 2),
    ]
    dentist = found.people[0]
    assert dentist.terms
    for term in dentist.terms:
        assert term.text in " ".join(ns.text(term.page_id).split())
        assert ns.page(term.page_id).person_id == dentist.person_id
    assert {site.text for site in dentist.profile.sites} == {f"dentist{n}.example" for n in range(4)}
    assert dentist.profile.timeline == {date(2026, month, 15): 1 for month in (1, 2, 3, 4)}
    assert (dentist.first_seen.month, dentist.last_seen.month) == (1, 4)
    assert ns.people("Ann Lee", 1, 1).people == found.people[1:2]
    assert [p.url for p in ns.pages(dentist.person_id, 2, 1)] == [url("dentist", 2), url("dentist", 1)]


def test_a_name_is_found_in_any_case_accents_or_order(lite):
    for typed in ("ann lee", "ÁNN LÉE", "Lee, Ann", "lee ann", "Dr Ann B. Lee"):
        assert lite.people(typed).total == 3


def test_an_empty_answer_says_why(lite, cli):
    with pytest.raises(NotFound, match="unknown"):
        lite.people("Bo Chan")
    lite.watch("Bo Chan")
    assert "watched, and has no pages yet" in cli("people", "Bo Chan")
    lite.add([{"url": "https://paywall.example/", "name": "Bo Chan", "text": "Subscribe to read on."}])
    assert "none of them spells it" in cli("people", "Bo Chan")
    assert (lite.people("Bo Chan").total, len(list(lite.export(name="Bo Chan")))) == (0, 1)
    assert [(c.kind, c.alert) for c in lite.changes(name="Bo Chan").entries] == [
        ("person_created", False),
        ("page_added", False),
    ]


def test_organisations_and_places_are_told_from_other_capitals():
    text = (
        "In March, Ann Lee joined the University of Northfell and Calder Mills Ltd. She was born in "
        "Port Lorne, Maine, teaches in Leeds and writes in English. She believes in Ann Lee."
    )
    assert list(proper_nouns(text, "Ann Lee")) == [
        (True, "University of Northfell"),
        (True, "Calder Mills Ltd"),
        (False, "Port Lorne"),
        (False, "Maine"),
        (False, "Leeds"),
    ]


def test_unknown_ids_are_named(ns):
    for bad in (0, -1, 999, 10**30):
        for ask in (ns.person, ns.page, ns.pages, ns.explain, ns.undo, ns.exclude, ns.erase_person):
            with pytest.raises(NotFound, match=str(bad)):
                ask(bad)


def test_stored_text_outlives_the_page(ns):
    cursor = ns.changes().cursor
    for day in ("01", "02"):
        ns.add([{"url": url("dentist", 0), "status": 404, "fetched_at": f"2026-12-{day}T00:00:00Z"}])
    assert ns.page(url("dentist", 0)).gone_at
    assert page("dentist", 0)["text"] in ns.text(url("dentist", 0))
    assert [(c.kind, c.url) for c in ns.changes(cursor).entries] == [("page_gone", url("dentist", 0))]


def test_a_url_under_two_names_needs_the_name(lite):
    lite.add([page("cellist", 0, name="Bo Chan")])
    with pytest.raises(Invalid, match="several names"):
        lite.page(url("cellist", 0))
    assert lite.page(url("cellist", 0) + "#top", "chan bo").name == "Bo Chan"


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(lite, cli):
    lite.add(
        [page("dentist", 7, title='=HYPERLINK("x");+1 \x1b[2J\x9b', text="@SUM(1) Ann Lee \x1b]0;x\x07")]
    )
    found = lite.page(url("dentist", 7))
    rows = list(csv.DictReader(io.StringIO(cli("export", "--person", found.person_id, "--format", "csv"))))
    row = next(row for row in rows if row["url"] == found.url)
    assert row["title"].startswith("'=HYPERLINK(\"x\");'+1")
    assert row["snippet"].startswith("'@SUM")
    assert row["fetched_at"] == "2026-08-15T09:00:00+00:00"
    assert len(rows) == lite.person(found.person_id).pages
    for command in (
        ["people", "Ann Lee"],
        ["people", "Ann Lee", "--json"],
        ["person", found.person_id],
        ["text", found.page_id],
        ["explain", found.page_id],
        ["changes", "--json"],
    ):
        assert not set(cli(*command)) & set("\x1b\x9b\x07")


def test_match_ranks_with_evidence_and_stores_nothing(ns):
    before = list(ns.export()), ns.changes().cursor
    found = ns.match("Ann Lee", "dentist, Leeds")
    assert found.person_id == person(ns, "dentist")
    assert "dentist" in {term.text for term in found.candidates[0].terms}
    assert ns.match("Ann Lee", page("cellist", 9)["text"]).person_id == person(ns, "cellist")
    assert ns.match("Ann Lee", "astronaut, Baikonur").person_id is None
    assert (list(ns.export()), ns.changes().cursor) == before
    for bad in (" ", "x" * 100_001):
        with pytest.raises(Invalid):
            ns.match("Ann Lee", bad)


def test_explanations_go_down_to_terms_and_name_corrections(ns):
    first, second, stranger = page_id(ns, "dentist"), page_id(ns, "dentist", 1), page_id(ns, "cellist")
    why = ns.explain(first)
    assert why.together
    for link in why.links:
        assert link.other.person_id == person(ns, "dentist")
        assert 0 < sum(term.weight for term in link.terms) <= link.similarity + 0.001
        assert link.terms[0].text.replace(",", "").split()[-1] in TOPICS["dentist"]
    assert ns.explain(first, second).together
    assert not ns.explain(first, stranger).together

    made = ns.exclude(second)
    for why in (
        ns.explain(first, second),
        ns.explain_people(person(ns, "dentist"), person(ns, "dentist", 1)),
    ):
        assert (why.together, why.corrections) == (False, [made])
        assert "correction" in why.summary
        assert why.links[0].terms


def test_the_feed_resumes_from_any_cursor(ns):
    whole = ns.changes()
    assert [c.change_id for c in whole.entries] == list(range(1, 13))
    cursor, seen, more = 0, [], True
    while more:
        part = ns.changes(cursor, 2, person_id=person(ns, "cellist"), alerts=True)
        cursor, more = part.cursor, part.more
        seen += part.entries
    assert sorted(c.url for c in seen) == [url("cellist", n) for n in range(3)]
    assert cursor == whole.cursor

    ns.add([page("cellist", 0), page("cellist", 1, fetched_at="2026-12-01T00:00:00Z")])
    assert ns.changes(cursor).entries == []
    ns.add([page("cellist", 1, fetched_at="2026-12-02T00:00:00Z", title="Ann Lee retires")])
    assert [(c.kind, c.title) for c in ns.changes(cursor).entries] == [("page_updated", "Ann Lee retires")]
    for bad in (-1, 10**30):
        with pytest.raises(Invalid, match="cursor"):
            ns.changes(bad)


def test_the_commands_read(lite, cli):
    dentist = person(lite, "dentist")
    title, _, header, _, first, *_ = cli("people", "lee", "ann").splitlines()
    assert (title, header.split()[:2]) == ("Ann Lee: 3 people", ["Person", "Pages"])
    assert all(cell.isdigit() for cell in first.split()[:2])
    assert cli("match", "Ann Lee", "-", input="dentist, Leeds").startswith(f"Ann Lee: person {dentist}\n")
    assert cli("match", "Ann Lee", "astronaut").startswith("Ann Lee: none of them")
    assert "both with person" in cli("explain", url("dentist", 0), url("dentist", 1))
    assert "are apart" in cli("explain", "--people", dentist, person(lite, "cellist"))
    lines = cli("changes", "--after", 3, "--limit", 2, "--json").splitlines()
    assert [json.loads(line)["change_id"] for line in lines] == [4, 5]


def test_a_conflicting_fact_is_named(lite):
    lite.add(
        page(topic, 9, text=page(topic, 9)["text"].replace("Ann Lee", f"Ann {initial}. Lee"))
        for topic, initial in (("dentist", "B"), ("cellist", "C"))
    )
    why = lite.explain_people(person(lite, "dentist", 9), person(lite, "cellist", 9))
    assert (why.conflicts, "differ in middle initial" in why.summary) == (["middle initial"], True)
    agreeing, differing = (lite.match("Ann Lee", f"Ann {i}. Lee, dentist").candidates[0] for i in "BC")
    assert (agreeing.conflicts, differing.conflicts) == ([], ["middle initial"])
    assert agreeing.score > differing.score


def test_a_label_leads_with_the_article_or_else_the_occupation(lite, monkeypatch):
    assert lite.person(person(lite, "cellist")).label.startswith("cellist")
    monkeypatch.setattr("namesakes.query.people.article_of", lambda vectors: "Ann Lee (cellist)")
    assert lite.person(person(lite, "cellist")).label == "Ann Lee (cellist)"


def test_a_page_with_no_words_is_still_described_and_explained(lite):
    lite.add([{"url": "https://bare.example/", "name": "Bo Chan", "text": "Bo Chan"}])
    [bare] = lite.people("Bo Chan").people
    assert bare.label == "https://bare.example/"
    assert "only page" in lite.explain(bare.top_pages[0].page_id).summary
    assert lite.match("Bo Chan", "the").candidates == []
    lite.watch("Cy Dee")
    assert lite.match("Cy Dee", "dentist").candidates == []
