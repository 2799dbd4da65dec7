"""Fictional strangers who have something in common, and must stay apart."""

import random

import numpy as np
import pytest

from namesakes.cluster.graph import Graph
from namesakes.cluster.index import Index
from namesakes.cluster.linkage import Linker
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.extract.sites import site_of
from namesakes.methods.recipe import scorer_of
from namesakes.names.commonness import commonness
from namesakes.weigh.vectors import vectors_of
from tests.cluster.test_default import METHOD, RECIPE, VET, VET_AGAIN, says
from tests.methods.pages import document
from tests.pipeline.local import by_person, page

CRIME = """
    police officers arrested suspect shooting victim hospital charged murder weapon witnesses detectives
    investigation scene wounded apartment vehicle custody bail prosecutors gunfire homicide neighbours
    injuries warrant sheriff robbery trial
"""


def made_up(chance):
    return "".join(chance.choice("bdfgklmpvz") + chance.choice("aeiou") for _ in range(5)).title()


def crime_report(chance, particulars):
    words = chance.sample(CRIME.split(), 20) + particulars
    chance.shuffle(words)
    return "Ada Quill and the " + " of ".join(words)


def linked_by_a_judge_who_always_agrees(texts):
    pages = [document(text, url=f"https://{number}.example/") for number, text in enumerate(texts)]
    index, discounts = Index(METHOD.similarity), scorer_of(RECIPE).discounts
    change = index.update({n.to_bytes(2): vector for n, vector in enumerate(vectors_of(pages, RECIPE))})
    pairs = Graph(METHOD, discounts).update(index, change)
    linker = Linker(index, pairs, UNCONSTRAINED, METHOD, lambda f: np.full(len(f["groups"]), 9.0), discounts)
    linker.run(lambda *_: None)
    return linker.labels.tolist()


@pytest.mark.parametrize("people", [20, 100, 1000])
def test_topic_words_merge_nobody_whatever_the_scorer_says(people):
    chance = random.Random(people)
    particulars = [[made_up(chance) for _ in range(3)] for _ in range(people)]
    labels = linked_by_a_judge_who_always_agrees([crime_report(chance, p) for p in particulars for _ in "ab"])
    assert all(label // 2 == node // 2 for node, label in enumerate(labels))
    assert len(set(labels)) < 1.5 * people  # The judge was asked, and joined the pages of one person.


def test_a_proper_name_is_no_topic_word_however_many_pages_have_it(local):
    chance = random.Random(0)
    role = "a veterinary surgeon at Kelvane Equine Hospital in Drumbleton"
    local.run(
        *(
            says(n, f"{made_up(chance)}, {role}, met {made_up(chance)} at {made_up(chance)}")
            for n in range(60)
        )
    )
    assert len(by_person(local.rows())) == 1


@pytest.mark.parametrize("shared", ["Wyxford", "Kelvane Drumbleton", "orthodontics", "Milton Keynes"])
def test_one_rare_word_or_place_merges_nobody_under_a_rare_name(local, shared):
    texts = f"sells boats in {shared}", f"wrote a poem on {shared}"
    local.run(*(page(n, name="Odile Varnham", text=f"Odile Varnham {text}.") for n, text in enumerate(texts)))
    assert len(by_person(local.rows())) == 2


@pytest.mark.parametrize("seed", range(3))
def test_common_words_do_not_merge_long_pages_that_name_the_person_throughout(local, seed):
    from wordfreq import top_n_list

    chance, common = random.Random(seed), top_n_list("en", 3000)
    frequencies = [1 / rank for rank in range(1, len(common) + 1)]

    def long_page(number):
        own = [made_up(chance) for _ in range(12)]
        paragraphs = (chance.choices(common, frequencies, k=70) + chance.sample(own, 2) for _ in range(40))
        text = "\n\n".join(f"Odile Varnham {' '.join(chance.sample(words, 72))}." for words in paragraphs)
        return page(number, name="Odile Varnham", text=text)

    local.run(*map(long_page, range(2 + seed)))
    assert len(by_person(local.rows())) == 2 + seed


@pytest.mark.parametrize("url", ["https://finder{}.example/ada", "file:///saved/{}.html"])
@pytest.mark.parametrize("boilerplate", [1, 6])
def test_a_template_on_several_domains_merges_nobody(local, url, boilerplate):
    chance = random.Random(0)
    offers = " ".join(
        f"Ada Quill may be in the {made_up(chance)} {made_up(chance)} index." for _ in range(boilerplate)
    )
    template = (
        "is {} years old and currently lives in {}. Records show that she works as a {} and is registered "
        "to vote. Unlock verified contact details, court records and relatives with Zorbalink Premium. "
    )
    entries = [(45, "Dayton", "plumber"), (61, "Tucson", "dentist"), (33, "Bangor", "welder")]
    local.run(
        *(says(n, template.format(*entry) + offers, url=url.format(n)) for n, entry in enumerate(entries))
    )
    assert len(by_person(local.rows())) == 3


def test_a_story_that_another_site_updates_is_still_one_person(local):
    story = f"{VET}. She was {{}} on Monday after a fall at the Wyxford races, and {VET_AGAIN}"
    local.run(says("1", story.format("hurt")), says("2", story.format("injured")))
    assert list(local.people()) == ["12"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("https://www.bbc.co.uk/a", "https://news.bbc.co.uk/b", True),
        ("https://www.bbc.co.uk/a", "https://www.itv.co.uk/a", False),
        ("https://ida.github.io/a", "https://ida.github.io/b", True),
        ("https://ida.github.io/", "https://olaf.github.io/", False),
        ("https://ida.blogspot.com/", "https://olaf.blogspot.com/", False),
        ("file:///saved/a.html", "file:///saved/b.html", False),
        ("http://10.0.1.7/a", "http://192.168.1.7/a", False),
        ("http://intranet/a", "http://intranet/b", True),
        ("https://adaquill.example/a", "https://adaquill.example/b", False),
    ],
)
def test_which_pages_share_a_site(one, other, same):
    assert (site_of("Ada Quill", one) == site_of("Ada Quill", other)) == same


@pytest.mark.parametrize("url", ["file:///saved/{}.txt", "https://blog{}.github.io/"])
def test_text_that_two_local_files_or_two_blogs_share_is_evidence(local, url):
    endings = "She opened the Saltend regatta in May", "Her brother Olaf farms near Bangor, and breeds goats"
    local.run(*(says(n, f"{VET}.\n\n{ending}", url=url.format(n)) for n, ending in enumerate(endings)))
    assert len(by_person(local.rows())) == 1


def test_commonness_follows_the_counts_of_real_names():
    for common in ("Wei Wang", "Wang Wei", "John Smith", "José García", "Mohammed Khan"):
        assert commonness(common) > 3.5
    for rare in ("Ada Quill", "Odile Varnham"):
        assert commonness(rare) < 0.5
    for uncounted in ("王伟", "Иван Иванов"):
        assert commonness(uncounted) > 2
