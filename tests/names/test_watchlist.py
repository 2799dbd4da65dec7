import json
import re
from collections import defaultdict
from datetime import UTC, datetime

import pytest

from namesakes.evaluate.scores import average, score
from namesakes.intake.files import read_files
from namesakes.intake.mapping import load_mapping
from namesakes.intake.pages import read_pages
from namesakes.intake.text import page_text
from namesakes.names.name import parse_name
from namesakes.names.watchlist import Watchlist


def watching(*rows):
    return Watchlist((parse_name(name).key, name, aliases) for name, *aliases in rows)


def found(watchlist, text):
    return [watched.name.spelling for watched in watchlist.names_in(text)]


def test_each_name_is_found_once_by_name_nickname_or_alias():
    watchlist = watching(["Robert Wu"], ["Ann Lee", "Nan Park", "李安"], ["Ann Wu"], ["Cy Lee"])
    assert found(watchlist, "Bob Wu met Nan Park, then Bob Wu met C. Lee.") == ["Ann Lee", "Robert Wu"]
    assert found(watchlist, "导演李安说") == ["Ann Lee"]


@pytest.mark.parametrize("text", ["", " ", "Lee", "山"])
def test_nothing_in_next_to_nothing(text):
    assert found(watching(["Ann Lee"], ["山田"]), text) == found(watching(), text) == []


@pytest.mark.parametrize(
    "longer",
    [
        "Roy Thomas Baker",
        "Andrew David Thomas Baker",
        "Thomas Baker Haddix",
        "Mathis, Thomas Baker",
    ],
)
def test_a_part_of_a_longer_name_counts_only_on_a_page_about_it(longer):
    watchlist = watching(["Thomas Baker"])
    assert found(watchlist, f"Graduates\nAnn Wu\n{longer}\nBo Lee") == []
    assert found(watchlist, "Books we like\n" * 50 + f"{longer}\n" * 2) == []
    assert found(watchlist, f"{longer}\n{longer} (born 1946) is a producer.") == ["Thomas Baker"]


@pytest.mark.parametrize(
    ("name", "text", "is_found"),
    [
        ("Ann Baker", "married Ann Baker Corn in May", False),
        ("Ann Baker", "Read The Ann Baker Story", True),
        ("Ann Baker", "Ann Baker Speaks", True),
        ("Ann Baker", "News: Ann Baker Speaks Out", True),
        ("Ann Baker", "by Ann Baker UNESCO", True),
        ("John Thomas", "Father: John Thomas STURDIVANT (1862)", False),
        ("Robert James", "Bo Wu, Robert James Francis Wu, Cy Lee", False),
        ("Ann Baker", "05/03/94 Vantzel, Ann Baker, John N.", False),
        ("Ann Baker", "Gestern, Ann Baker, 34, sagte", True),
        ("Charles Lee", "McQuien, Charles Lee, 1889", False),
        ("Ray Wilson", "Lena6 Cottrell (Ray Wilson5, James4, Jane3)", False),
        ("Ray Wilson", "Bo Wu1, Ray Wilson2, Ann Lee1", True),
        ("Frances Russell", "Bread for Frances\nRussell\nHoban", False),
    ],
)
def test_what_stands_beside_a_name_may_make_it_another(name, text, is_found):
    assert found(watching([name]), text) == [name] * is_found


def test_a_second_surname_may_follow_a_spanish_one():
    assert found(watching(["Juan García"]), "firmó Juan García López") == ["Juan García"]


def test_a_given_name_may_be_parted_or_closed_up():
    watchlist = watching(["Xiaoming Li"], ["Wei-Ting Chen"])
    assert found(watchlist, "Xiao-Ming Li and Weiting Chen") == ["Wei-Ting Chen", "Xiaoming Li"]


def test_rows_with_one_key_are_one_name_in_any_order():
    rows = ["Ann Lee", "Nan Park"], ["Ann B. Lee", "Annie Wu"]
    one, other = watching(*rows), watching(*reversed(rows))
    assert len(one) == 1
    assert one.names_in("Nan Park") == other.names_in("Annie Wu") != []


def test_resolve():
    watchlist = watching(["Jean-Luc Picard", "Locutus"], ["Ann Lee", "Nan Park", "Cy Wu"], ["Bo Wu", "Cy Wu"])

    def resolved(text):
        return (watched := watchlist.resolve(parse_name(text))) and watched.name.spelling

    assert resolved("LEE, Ann B.") == resolved("Nan Park") == "Ann Lee"
    assert resolved("Jean Luc Picard") == resolved("Locutus") == "Jean-Luc Picard"
    assert resolved("Cy Wu") is resolved("Ann Park") is None


def test_watching_the_web_names_finds_their_pages_and_keeps_the_score(reference, cli, tmp_path):
    web = reference / "data/web.jsonl.gz"
    gold = [json.loads(line) for line in (reference / "data/web.gold.jsonl").read_text().splitlines()]
    (tmp_path / "names.txt").write_text("\n".join(row["name"] for row in gold))
    (tmp_path / "nameless.toml").write_text("name = []")

    def clusters(label, *options):
        db = f"--db=sqlite:///{tmp_path}/{label}.db"
        cli("run", web, db, *options)
        people = defaultdict(lambda: defaultdict(set))
        for row in map(json.loads, cli("export", db).splitlines()):
            people[row["name"]][row["person_id"]].add(row["url"])
        return {name: list(bearers.values()) for name, bearers in people.items()}

    def f(people):
        return average(score(row["people"], people[row["name"]]) for row in gold).f

    sent = clusters("sent")
    watched = clusters("watched", "--names", tmp_path / "names.txt", "--format", tmp_path / "nameless.toml")
    scored = {(row["name"], url) for row in gold for person in row["people"] for url in person}
    outcomes = [
        any(url in person for person in watched[name]) for name, url in scored & set(spelling_pages(web))
    ]
    print(f"{sum(outcomes)} of {len(outcomes)} found; F {f(watched):.4f}, and {f(sent):.4f} with `name`")
    assert len(outcomes) > 1200
    assert sum(outcomes) / len(outcomes) >= 0.98
    assert watched != sent
    assert f(watched) >= f(sent) - 0.02


def spelling_pages(path):
    for record in read_files([path], datetime.now(UTC)):
        [page] = read_pages(record, load_mapping(None))
        text, (given, family) = page_text(page), page.names[0].split()
        spelling = rf"\b{given}\s(\w\.?\s)?{family}\b|\b{family}, {given}\b"
        if re.search(spelling, f"{text.title}\n\n{text.snippet}\n\n{text.body}", re.IGNORECASE):
            yield page.names[0], page.url
