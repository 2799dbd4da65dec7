"""A database that the first release wrote."""

import json
import random

import pytest

from namesakes import Namesakes
from namesakes.errors import NamesakesError
from namesakes.methods.method import load_method
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.recipes import recorded_recipe
from tests.cluster.test_strangers import crime_report, made_up
from tests.query import world
from tests.query.world import page_id, person
from tests.store import release


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return release.unpack(release.FORMAT_1, tmp_path_factory.mktemp("release"))


@pytest.fixture
def pages(tmp_path):
    """Three people whom the release tells apart, and thirty in crime reports whom it takes for one."""
    chance = random.Random(0)
    reports = (crime_report(chance, [made_up(chance), made_up(chance)]) for _ in range(30))
    crimes = [
        {"url": f"https://crime{n}.example/", "name": "Ada Quill", "text": r} for n, r in enumerate(reports)
    ]
    (path := tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, world.pages() + crimes)))
    return path


def method_of(url):
    with Database.open(Settings(db=url)) as db, db.read() as connection:
        return recorded_recipe(connection).method


def test_it_is_read_as_it_is_and_reindexed_with_its_corrections_and_ids(released, pages, db_url, cli):
    db = "--db", db_url
    released("run", pages, *db)
    with Namesakes(db_url) as ns:
        released("merge", person(ns, "cellist"), person(ns, "geologist"), *db)
        released("exclude", page_id(ns, "dentist", 3), *db)
        assert cli("export", *db) == released("export", *db)
        assert ns.people("Ada Quill").total == 1
        assert ns.match("Ann Lee", "dentist, Leeds").person_id == person(ns, "dentist")
        why = ns.explain(page_id(ns, "dentist"))
        assert why.links[0].terms and why.decision is None
        old_ids = range(1, max(row["person_id"] for row in ns.export()) + 1)

        for write in (lambda: ns.exclude(page_id(ns, "dentist")), lambda: cli("run", pages, *db)):
            with pytest.raises(NamesakesError, match="namesakes reindex"):
                write()
        cli("init", *db)
        assert "Recomputed 2 names" in cli("reindex", *db)

        assert method_of(db_url) == load_method("default")
        assert ns.people("Ada Quill").total == 30
        assert person(ns, "cellist") == person(ns, "geologist")
        assert person(ns, "dentist", 3) != person(ns, "dentist") == person(ns, "dentist", 1)
        assert all(ns.person(old_id).pages for old_id in old_ids)
        assert ns.explain(page_id(ns, "dentist")).decision.merged
        cli("run", pages, "--method", "default", *db)


@pytest.mark.parametrize(
    ("kept", "gone"),
    [
        ("[clustering]\nthreshold = 0.8\n", "[clustering.odds]\nconstant = 3.0\n"),
        ('extends = "long-shi"\n[clustering]\nthreshold = 0.6\n', ""),
    ],
)
def test_a_users_own_method_keeps_the_keys_that_still_exist(released, pages, tmp_path, cli, kept, gone):
    url, file = f"sqlite:///{tmp_path}/namesakes.db", tmp_path / "mine.toml"
    file.write_text(kept + gone)
    released("run", pages, "--method", file, "--db", url)
    cli("reindex", "--db", url)
    file.write_text(kept)
    assert method_of(url) == load_method(str(file))
    cli("run", pages, "--method", file, "--db", url)
