"""What the default method must do, on small fictional cases."""

import random

import numpy as np
import pytest

from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.index import Index
from namesakes.cluster.neighbours import NEIGHBOURS
from namesakes.cluster.partition import UNCONSTRAINED, Constraints
from namesakes.messages import Role, Traits, Vector
from namesakes.methods.method import load_method
from tests.pipeline.local import Local, by_person, page

VET = "is a veterinary surgeon who treats racehorses at the Kelvane Equine Hospital in Drumbleton"
VET_AGAIN = "spoke to reporters after operating on two racehorses at Kelvane Equine Hospital, near Drumbleton"
POET = "is a poet whose sonnets about the Wyxford marshes have won the Pellagrind Prize for Poetry"
POET_AGAIN = "will read from her sonnets in Wyxford, a year after she was given the Pellagrind Prize"
METHOD = load_method("default")


@pytest.fixture
def local():
    with Local("sqlite://") as pipeline:
        yield pipeline


def says(path, text, name="Ada Quill", **fields):
    return page(path, text=f"{name} {text}.", **fields)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Ada B. Quill", "Ada M. Quill", False),
        ("Ada Beatrice Quill", "Ada Bridget Quill", False),
        ("Ada Quill Jr.", "Ada Quill Sr.", False),
        ("Ada Quill (1901-1970)", "Ada Quill (born 1955)", False),
        ("Ada B. Quill", "Ada Beatrice Quill", True),
        ("Ada B. Quill", "Ada Quill Jr.", True),
        ("Ada Quill (1901-1970)", "Ada Quill (b. 1902)", True),
    ],
)
def test_conflicting_facts_part_pages_and_missing_ones_do_not(local, one, other, same):
    local.run(says("1", VET, one), says("2", VET_AGAIN, other))
    assert list(local.people()) == (["12"] if same else ["1", "2"])


@pytest.mark.parametrize("middles", [("", ""), (" B.", " M.")])
def test_a_list_of_bearers_bridges_none_of_them(local, middles):
    roster = f"<ul><li>Ada{middles[0]} Quill, who {VET}<li>Ada{middles[1]} Quill, poet, who {POET}</ul>"
    people = [says("1", VET), says("2", VET_AGAIN), says("3", POET), says("4", POET_AGAIN)]
    local.run(*people, page("5", text="", html=roster))
    assert sorted(paths.replace("5", "") for paths in local.people() if paths != "5") == ["12", "34"]
    assert [row["url"] for row in local.rows() if row["mention"] != "about"] == ["https://5.example/"]


def test_a_name_in_a_roster_is_only_listed(local):
    local.run(page("1", text="", html="<li>Ida Marsh<li>Ada Quill<li>Olaf Berg"))
    assert [row["mention"] for row in local.rows()] == ["listed"]


def test_a_directory_does_not_merge_its_entries(local):
    template = (
        "has a verified Zorbalink profile. Upgrade to Zorbalink Platinum to unlock the full background "
        "dossier, phone numbers and courthouse records of Ada Quill.\n\n"
    )
    entries = {"1": "Dentist, Leeds", "2": "Welder, Tucson", "3": "Notary, Perth"}
    local.run(
        *(says(n, template + entry, url=f"https://zorbalink.example/{n}") for n, entry in entries.items())
    )
    assert len(by_person(local.rows())) == 3


def test_copies_are_marked_and_count_once(local):
    local.run(says("a", VET), says("b", VET_AGAIN))
    [alone] = [row["confidence"] for row in local.rows() if "//b." in row["url"]]
    local.run(*(says(f"copy{n}", VET) for n in range(2 * NEIGHBOURS)))
    rows = local.rows()
    assert len(by_person(rows)) == 1
    [original] = {row["copy_of"] for row in rows} - {None}
    assert sorted(row["url"] for row in rows if not row["copy_of"]) == sorted(
        [original, "https://b.example/"]
    )
    assert [row["confidence"] for row in rows if "//b." in row["url"]] == [alone]


@pytest.mark.parametrize(
    "texts",
    [
        ("est dans la maison avec ses enfants depuis le matin, mais elle ne veut pas parler du fromage",
         "a dit que les avions sont dans le ciel depuis ce matin, mais elle ne veut pas voler avec nous"),
        ("hat gesagt, dass sie nicht mit dem Zug fahren wird, weil die Geige noch nicht fertig ist",
         "wird noch nicht operieren, weil sie mit dem Chefarzt gesprochen hat und dass es schneit"),
    ],
)  # fmt: skip
def test_the_common_words_of_another_language_merge_nobody(local, texts):
    local.run(*(says(path, text) for path, text in zip("12", texts, strict=True)))
    assert list(local.people()) == ["1", "2"]


def vectors(chance, count, topics):
    """Few distinct weights, so that similarities tie."""
    for _ in range(count):
        topic = chance.randrange(topics)
        units = {*chance.sample(range(topic * 40, topic * 40 + 40), 13), chance.randrange(10**6, 10**6 + 9)}
        traits = Traits(site=chance.getrandbits(60))
        yield Vector(
            np.array(sorted(units), np.uint64), np.ones(len(units), np.float32), Role.ABOUT, (), traits
        )


def grouped(pages, constraints=UNCONSTRAINED):
    index = Index(METHOD.similarity)
    return make_grouper(METHOD).regroup(index, index.update(pages), constraints)


@pytest.mark.parametrize("seed", range(5))
def test_adding_replacing_and_removing_pages_equals_starting_afresh(seed):
    chance = random.Random(seed)
    index, grouper, pages = Index(METHOD.similarity), make_grouper(METHOD), {}
    for size in (90, 1, 30, 2, 5, 40):
        changes = {bytes([chance.randrange(200)]): vector for vector in vectors(chance, size, 3)}
        changes |= dict.fromkeys(chance.sample(sorted(pages), min(len(pages), size // 3)))
        pages = {key: vector for key, vector in (pages | changes).items() if vector}
        ours, afresh = grouper.regroup(index, index.update(changes), UNCONSTRAINED), grouped(pages)
        np.testing.assert_equal(tuple(ours), tuple(afresh))


def test_a_person_with_far_more_pages_than_neighbours_stays_whole():
    chance = random.Random(0)
    labels = grouped({n.to_bytes(2): vector for n, vector in enumerate(vectors(chance, 1500, 2))}).labels
    assert len(set(labels.tolist())) == 2


@pytest.mark.parametrize("seed", range(10))
def test_constraints_hold(seed):
    chance = random.Random(seed)
    pages = {bytes([n]): vector for n, vector in enumerate(vectors(chance, 80, 3))}
    pages[b"\0"] = pages[b"\1"]  # copies, which a cannot-link parts all the same
    nodes = chance.sample(range(2, 80), 20)
    constraints = Constraints([nodes[:3], nodes[3:6]], [([0], [1]), (nodes[5:9], nodes[9:20])])
    labels = grouped(pages, constraints).labels
    assert all(len(set(labels[group])) == 1 for group in constraints.together)
    assert all(set(labels[ours]).isdisjoint(labels[theirs]) for ours, theirs in constraints.apart)
    assert len(set(labels)) < 12
