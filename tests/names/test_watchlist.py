import json
import re
from datetime import UTC, datetime

import pytest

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
    "longer", ["Roy Thomas Baker", "Andrew David Thomas Baker", "Thomas Baker Haddix", "Mathis, Thomas Baker"]
)
def test_a_part_of_a_longer_name_counts_only_on_a_page_about_it(longer):
    watchlist = watching(["Thomas Baker"])
    assert found(watchlist, f"Graduates\nAnn Wu\n{longer}\nBo Lee") == []
    assert found(watchlist, "Books we like\n" * 50 + f"{longer}\n" * 2) == []
    assert found(watchlist, f"{longer}\n{longer} (born 1946) is a producer.") == ["Thomas Baker"]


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


def test_the_scored_web_pages_that_spell_their_name_are_found(reference):
    gold = [json.loads(line) for line in (reference / "data/web.gold.jsonl").read_text().splitlines()]
    scored = {(row["name"], url) for row in gold for person in row["people"] for url in person}
    watchlist, mapping = watching(*([row["name"]] for row in gold)), load_mapping(None)
    outcomes = []
    for record in read_files([reference / "data/web.jsonl.gz"], datetime.now(UTC)):
        [page] = read_pages(record, mapping)
        if (name := page.names[0], page.url) in scored:
            parts = page_text(page)
            text = f"{parts.title}\n\n{parts.snippet}\n\n{parts.body}"
            given, family = name.split()
            if re.search(rf"\b{given}\s(\w\.?\s)?{family}\b|\b{family}, {given}\b", text, re.IGNORECASE):
                outcomes.append(name in found(watchlist, text))
    print(f"{sum(outcomes)} of {len(outcomes)}")
    assert len(outcomes) > 1200
    assert sum(outcomes) / len(outcomes) >= 0.98
