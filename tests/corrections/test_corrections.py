from itertools import combinations

import pytest
from fastapi.testclient import TestClient
from msgspec.structs import replace
from sqlalchemy import select

from namesakes import Conflict, Invalid, NotFound
from namesakes.methods.recipe import Recipe
from namesakes.store import views
from namesakes.store.dossier import Dossier
from namesakes.store.properties import get_property, set_property
from namesakes.store.tables import names
from namesakes_services.api.app import create_app
from tests.query.world import page, page_id, person, url


def kinds(ns, cursor):
    return [change.kind for change in ns.changes(cursor).entries]


def test_a_merge_redirects_holds_and_can_be_undone(ns):
    dentist, cellist, cursor = person(ns, "dentist"), person(ns, "cellist"), ns.changes().cursor
    made = ns.merge(cellist, dentist)
    assert (made.made_by, made.pages, ns.person(cellist).person_id) == ("ada", 7, dentist)
    assert kinds(ns, cursor) == ["merged"] + 3 * ["page_moved"]
    assert {(c.cause, c.correction_id) for c in ns.changes(cursor).entries} == {("correction", 1)}
    ns.add([page("cellist", 5)])
    assert person(ns, "cellist") == dentist
    assert ns.undo(made.correction_id).undone_by == "ada"
    assert ns.person(cellist).person_id == person(ns, "cellist") != person(ns, "dentist")
    with pytest.raises(Conflict, match="already undone"):
        ns.undo(made.correction_id)


def test_a_contradiction_names_the_earlier_correction_and_changes_nothing(ns):
    ns.separate(person(ns, "cellist"), person(ns, "geologist"))
    ns.split(person(ns, "dentist"), [url("dentist", 2), url("dentist", 3)])
    ns.mark_listed(page_id(ns, "cellist", 2))
    before = list(ns.export()), ns.changes().cursor, ns.corrections()
    with pytest.raises(Conflict, match=r"correction 2 \(ada split 2 pages"):
        ns.merge(person(ns, "dentist"), person(ns, "dentist", 3))
    with pytest.raises(Conflict, match="correction 2"):
        ns.exclude(page_id(ns, "dentist", 3))
    with pytest.raises(Conflict, match="correction 1"):
        ns.merge(person(ns, "cellist"), person(ns, "geologist"))
    with pytest.raises(Conflict, match="is with person"):
        ns.split(person(ns, "dentist"), [url("cellist", 0)])
    with pytest.raises(Invalid, match="no pages"):
        ns.split(person(ns, "geologist"), [url("geologist", 0), url("geologist", 1)])
    assert (list(ns.export()), ns.changes().cursor, ns.corrections()) == before


def test_people_of_two_names_do_not_merge(lite):
    lite.add([page("cellist", 9, name="Bo Chan")])
    with pytest.raises(Invalid, match="Bo Chan"):
        lite.merge(person(lite, "cellist"), person(lite, "cellist", 9))


def test_a_listed_page_stays_listed_through_a_recrawl_and_bridges_nobody(lite):
    lite.add([page("dentist-cellist", 0)])
    made = lite.mark_listed(page_id(lite, "dentist-cellist"))
    lite.add([page("dentist-cellist", 0, title="Two Ann Lees", fetched_at="2026-12-01T00:00:00Z")])
    assert lite.page(url("dentist-cellist", 0)).mention == "listed"
    assert person(lite, "dentist") != person(lite, "cellist")
    lite.undo(made.correction_id)
    assert lite.page(url("dentist-cellist", 0)).mention == "about"


def test_a_pin_follows_its_page_in_the_views_and_the_feed(ns):
    def pinned():
        with ns._db.read() as connection:
            return [
                set(connection.scalars(select(view.c.person_id).where(view.c.external_id == "K-7")))
                for view in (views.pins, views.people, views.current_clusters)
            ]

    confirmed = page_id(ns, "geologist")
    with pytest.raises(NotFound, match="watchlist"):
        ns.pin("K-7", confirmed)
    ns.watch("Ann Lee", "K-7")
    made = ns.pin("K-7", confirmed)
    assert [(c.kind, c.external_id) for c in ns.changes().entries[-1:]] == [("pinned", "K-7")]
    with pytest.raises(Conflict, match="correction 1"):
        ns.pin("K-7", page_id(ns, "dentist"))
    with pytest.raises(Conflict, match="correction 1"):
        ns.mark_listed(confirmed)

    merged = ns.merge(person(ns, "dentist"), person(ns, "geologist"))
    assert pinned() == 3 * [{person(ns, "dentist")}]
    ns.undo(merged.correction_id)
    ns.exclude(confirmed)
    assert pinned() == 3 * [{person(ns, "geologist")}]
    assert ns.person(person(ns, "geologist")).external_ids == ["K-7"]
    ns.undo(made.correction_id)
    assert pinned() == 3 * [set()]
    assert [(c.kind, c.external_id) for c in ns.changes().entries[-1:]] == [("unpinned", "K-7")]


def test_corrections_outlive_a_reindex(lite, cli):
    lite.merge(person(lite, "cellist"), person(lite, "geologist"))
    lite.exclude(page_id(lite, "dentist", 1))
    assert "Recomputed 1 name" in cli("reindex", "--method", "long-shi")
    assert person(lite, "cellist") == person(lite, "geologist")
    assert person(lite, "dentist") != person(lite, "dentist", 1)


def test_correcting_reading_and_erasing_need_neither_dictionary_nor_model(lite):
    with lite._db.write() as connection:
        gone = {"concepts": "/gone/dictionary", "ner_model": "/gone/model", "fingerprint": "elsewhere"}
        set_property(connection, "recipe", replace(get_property(connection, "recipe", Recipe), **gone))
        connection.execute(names.update().values(fingerprint="elsewhere"))
    lite.undo(lite.exclude(page_id(lite, "dentist", 1)).correction_id)
    assert lite.match("Ann Lee", "dentist, Leeds").person_id == person(lite, "dentist")
    assert lite.explain(page_id(lite, "dentist")).links
    assert lite.erase_page(url("dentist", 1)).pages == 1


def test_the_commands_correct(lite, cli):
    lite.watch("Ann Lee", "K-7")
    dentist, cellist, geologist = (person(lite, topic) for topic in ("dentist", "cellist", "geologist"))
    assert "now with person 4" in cli("split", dentist, url("dentist", 3), "--by", "grace")
    assert "now with person 5" in cli("exclude", page_id(lite, "dentist", 2))
    cli("separate", dentist, cellist)
    assert f"now person {cellist}" in cli("merge", geologist, cellist)
    cli("pin", "K-7", url("dentist", 0))
    cli("listed", url("dentist", 1))
    cli("undo", 1, "--by", "ada")
    log = cli("corrections", "ann lee").splitlines()
    assert len(log) == 6
    assert f"grace split 1 page off person {dentist} (undone by ada" in log[-1]


def test_a_suggestion_is_settled_by_either_verdict(lite, cli, monkeypatch):
    def suggesting_every_pair(dossier):
        grouping = regroup(dossier)
        pairs = combinations(sorted(set(grouping.labels.tolist())), 2)
        return grouping._replace(suggestions=[(first, second, 0.4) for first, second in pairs])

    regroup = Dossier.regroup
    monkeypatch.setattr(Dossier, "regroup", suggesting_every_pair)
    lite.add([page("dentist", 5)])
    dentist, cellist, geologist = (person(lite, topic) for topic in ("dentist", "cellist", "geologist"))
    assert cli("suggestions", "Ann Lee").count("Score 0.40") == 3
    assert len(lite.suggestions(dentist)) == 2

    http = TestClient(create_app(lite._db), base_url="http://localhost")
    screen = http.post("/separate", data={"person": dentist, "other": cellist, "reviewing": True})
    assert screen.text.count("Same person: merge") == 2
    lite.merge(geologist, cellist)
    assert lite.suggestions("Ann Lee") == []
