import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.concepts.building import Title
from namesakes.concepts.dictionary import Dictionary
from namesakes.errors import NamesakesError
from tests.concepts.matching import matches
from tests.methods.pages import dictionary, hashed


def test_the_longest_title_wins(tmp_path):
    path = dictionary(tmp_path / "d", "China", "People's Republic of China", "Republic")
    assert list(matches(path, "The People’s republic of CHINA, or China")) == [
        "People’s republic of CHINA",
        "China",
    ]


def test_redirects_lead_to_their_article(tmp_path):
    chain = Title("Big Apple", "NYC"), Title("NYC", "New York City"), "New York City"
    ambiguous = Title("Mercury", ambiguous=True), Title("Mercuries", "Mercury")
    clash = Title("ABBA", "Abba"), "Abba", Title("abba", "Father")
    loop = Title("ping", "pong"), Title("pong", "ping")
    path = dictionary(tmp_path / "d", *chain, *ambiguous, *clash, *loop)
    assert matches(path, "Big Apple; Mercuries; Mercury; ABBA") == {
        "Big Apple": hashed("New York City"),
        "ABBA": hashed("Abba"),
    }


WORDS = st.sampled_from(["ab", "cd", "ef"])


@settings(max_examples=30)
@given(st.sets(st.lists(WORDS, min_size=1, max_size=5).map(tuple), min_size=1), st.lists(WORDS, max_size=30))
def test_matching_agrees_with_a_plain_scan(tmp_path_factory, titles, words):
    expected, at = [], 0
    while at < len(words):
        ends = [end for end in range(at + 1, len(words) + 1) if tuple(words[at:end]) in titles]
        expected += [(hashed(" ".join(words[at:end])), at, end) for end in ends[-1:]]
        at = max(ends, default=at + 1)
    path = dictionary(tmp_path_factory.mktemp("scan") / "d", *map(" ".join, titles))
    spans = Dictionary(path).match(np.array(list(map(hashed, words)), np.uint64), np.ones(len(words), bool))
    assert list(zip(*(column.tolist() for column in spans), strict=True)) == expected


@pytest.mark.parametrize(("kept", "cause"), [(0, "not a built"), (20, "not a built"), (-1, "cut short")])
def test_a_damaged_dictionary_is_refused(tmp_path, kept, cause):
    path = dictionary(tmp_path / "d", "China")
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(NamesakesError, match=cause):
        Dictionary(path)
