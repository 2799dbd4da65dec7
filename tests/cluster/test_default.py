"""What the default method must do, on small fictional cases."""

import random

import numpy as np
import pytest

from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.index import Index
from namesakes.cluster.neighbours import Neighbours
from namesakes.cluster.partition import UNCONSTRAINED, Constraints
from namesakes.messages import Details, Flag, Role, Traits, Vector
from namesakes.methods.method import load_method
from namesakes.methods.recipe import make_recipe
from namesakes.store.tables import suggestions
from tests.pipeline.local import by_person, page

VET = "is a veterinary surgeon who treats racehorses at the Kelvane Equine Hospital in Drumbleton"
VET_AGAIN = "spoke to reporters after operating on two racehorses at Kelvane Equine Hospital, near Drumbleton"
POET = "is a poet whose sonnets about the Wyxford marshes have won the Pellagrind Prize for Poetry"
POET_AGAIN = "will read from her sonnets in Wyxford, a year after she was given the Pellagrind Prize"
METHOD = load_method("default")
RECIPE = make_recipe(METHOD)
NEIGHBOURS, FLOOR = METHOD.clustering.linkage.neighbours, METHOD.clustering.linkage.floor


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


@pytest.mark.parametrize(
    "roster",
    [
        f"<ul><li>Ada Quill, who {VET}<li>Ada Quill, poet, who {POET}</ul>",
        f"<ul><li>Ada Quill {VET}.<li>Ada Quill {POET}.</ul>",
        f"<p>Ada B. Quill {VET}, while Ada M. Quill {POET}.</p>",
        f"<p>Ada Quill {VET}. Ada Quill {POET}.</p>",
    ],
    ids=["entries", "sentences", "initials", "paragraph"],
)
def test_a_list_of_bearers_bridges_none_of_them(local, roster):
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


@pytest.mark.parametrize(
    "texts",
    [
        ("said on Tuesday that heart failure is rising among the patients of the largest hospital, and "
         "that far too few of them are seen by a specialist before it is too late to do much for them",
         "plays the guitar in a band that released its second album on Tuesday, after two years spent on the "
         "road and a long winter in a studio that they had built themselves in a disused barn"),
        ("has more than 20 years of experience as a family lawyer and is a graduate of Duke University",
         "has more than 15 years of experience as an architect and is a graduate of Rice University"),
        ("is a teacher in Leeds. She lives with her husband and two children and enjoys walking",
         "is an engineer in Seattle. She lives with her husband and two dogs and enjoys cooking"),
        ("hat am Montag ihre Praxis in Bremen eröffnet. Seit vielen Jahren heilt sie vor allem Kinder",
         "hat am Montag ihren Vertrag in Augsburg verlängert. Seit vielen Jahren boxt sie vor allem"),
        ("rief die Polizei, nachdem in der Nacht ihr Laden in Bremen aufgebrochen worden war. Der Schaden "
         "liegt bei mehreren tausend Euro, wie die Beamten am Morgen mitteilten",
         "wurde nach Angaben der Polizei am Morgen bei einem Unfall in Passau leicht verletzt. Sie kam in "
         "ein Krankenhaus, das sie noch in der Nacht wieder verlassen konnte"),
    ],
)  # fmt: skip
def test_everyday_words_do_not_merge_short_pages_under_a_rare_name(local, texts):
    local.run(*(says(path, text) for path, text in zip("12", texts, strict=True)))
    assert list(local.people()) == ["1", "2"]


def test_one_sentence_is_enough_when_it_says_who(local):
    texts = "is a dentist in Leeds", "has retired as a dentist in Leeds", "is a senator from Ohio"
    local.run(*(says(path, text) for path, text in zip("123", texts, strict=True)))
    assert sorted(local.people()) == ["12", "3"]


@pytest.mark.parametrize("name", ["Ada Quill", "Wei Li"])  # "li" is in the host, which is not their own
def test_a_template_with_slots_merges_nobody_on_any_subdomain(local, name):
    entries = [
        ("uk", "plumber", "Dayton", 45),
        ("de", "dentist", "Tucson", 61),
        ("www", "welder", "Bangor", 33),
    ]
    template = (
        "- {1} - {2} | Zorbalink\n{name} is {3} years old and currently lives in {2}. Records show that "
        "she works as a {1} and has been registered to vote in {2}. See the profile of {name} on Zorbalink "
        "and unlock verified contact details, court records and relatives with a premium subscription"
    )
    local.run(
        *(
            page("", name=name, text=f"{name} {template.format(*entry, name=name)}.")
            | {"url": f"https://{entry[0]}.zorbalink.co.uk/{entry[3]}"}
            for entry in entries
        )
    )
    assert len(by_person(local.rows())) == 3


def test_a_list_of_bearers_suggests_no_merge_between_them(local):
    roster = f"<ul><li>Ada Quill, who {VET}<li>Ada Quill, poet, who {POET}</ul>"
    local.run(says("1", VET), says("2", POET), page("3", text="", html=roster))
    assert len(local.people()) == 2
    with local.db.read() as connection:
        assert connection.execute(suggestions.select()).all() == []


def test_chinese_pages_merge_on_what_they_say_of_the_person(local):
    interview = "他在接受记者采访时表示，今年的情况都很好。他认为，大家的支持非常重要。"
    texts = (
        f"王伟是北京协和医院的心脏外科医生，已经完成了三百多例心脏手术。{interview}",
        "北京协和医院心脏外科主任医生王伟昨天介绍，一名八岁患者的心脏手术取得成功，目前已经出院。",
        f"王伟是上海申花足球队的前锋，出生于山东青岛，球队的目标是联赛冠军。{interview}",
    )
    local.run(*(page(path, name="王伟", text=text) for path, text in zip("123", texts, strict=True)))
    assert sorted(local.people()) == ["12", "3"]


def vectors(chance, count, topics):
    """Few distinct weights, so that similarities tie."""
    for _ in range(count):
        topic = chance.randrange(topics)
        units = {*chance.sample(range(topic * 40, topic * 40 + 40), 13), chance.randrange(10**6, 10**6 + 9)}
        yield vector_of_units(sorted(units), Traits(site=chance.getrandbits(60)))


def vector_of_units(units, traits):
    """Rare words of equal weight."""
    short, ones = np.array(units, np.uint32), np.ones(len(units), np.float16)
    rarities, flags = (np.full(len(units), value, np.uint8) for value in (80, Flag.WORD))
    details = Details(ones, rarities, flags, short, ones)
    hashes = short.astype(np.uint64) << 32
    return Vector(hashes, ones.astype(np.float32), Role.ABOUT, (), traits, np.zeros_like(short), details)


def grouped(pages, constraints=UNCONSTRAINED):
    index = Index(METHOD.similarity)
    return make_grouper(RECIPE).regroup(index, index.update(pages), constraints)


@pytest.mark.parametrize("seed", range(5))
def test_adding_replacing_and_removing_pages_equals_starting_afresh(seed):
    chance = random.Random(seed)
    index, grouper, pages = Index(METHOD.similarity), make_grouper(RECIPE), {}
    for size in (90, 1, 30, 2, 5, 40):
        changes = {bytes([chance.randrange(200)]): vector for vector in vectors(chance, size, 3)}
        changes |= dict.fromkeys(chance.sample(sorted(pages), min(len(pages), size // 3)))
        pages = {key: vector for key, vector in (pages | changes).items() if vector}
        ours, afresh = grouper.regroup(index, index.update(changes), UNCONSTRAINED), grouped(pages)
        np.testing.assert_equal(tuple(ours), tuple(afresh))


def test_a_crowded_name_keeps_each_pages_strongest_neighbours():
    chance, index, neighbours = random.Random(0), Index(METHOD.similarity), Neighbours(NEIGHBOURS, FLOOR)
    pages = {n.to_bytes(2): vector for n, vector in enumerate(vectors(chance, 1601, 60))}
    neighbours.update(index, change := index.update(pages))
    block = np.vstack([block for _, block in index.similarities(change.fresh)])
    best = np.argsort(-block, axis=1, kind="stable")[:, :NEIGHBOURS]
    expected = {(min(a, b), max(a, b)) for a, row in enumerate(best) for b in row if block[a, b] > FLOOR}
    assert set(zip(*neighbours.edges()[:2], strict=True)) == expected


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


def test_a_cannot_link_holds_between_large_clusters_and_for_a_list_of_bearers():
    """Two halves of one person, each of which uses up its pages' neighbours, and a list like the first."""
    chance, pages = random.Random(0), {}
    for n in range(81):
        units = [*range(10), *sorted(chance.sample(range(100 + n % 2 * 20, 120 + n % 2 * 20), 12))]
        pages[bytes([n])] = vector_of_units(units, Traits(site=n, several=n == 80))
    assert len(set(grouped(pages).labels)) == 1
    labels = grouped(pages, Constraints(apart=[([0], [1]), ([80], [0, 1])])).labels
    assert len({labels[0], labels[1], labels[80]}) == 3
