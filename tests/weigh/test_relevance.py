import numpy as np
import pytest
from msgspec import json

from namesakes.extract.layout import NAME
from namesakes.extract.units import sentence_units
from namesakes.methods.trees import FEATURES, Fitted, load_trees
from namesakes.text.background import idf
from namesakes.weigh.content import content_relevance, features_of
from tests.methods.pages import document, hashed, recipe, weights

# The shape of Long and Shi's example: ten sentences, with the surname alone in the first and the last.
SEASON = {
    "oboe": "In the 1990 - 91 season, Quill took up the oboe and gave 31.5% more concerts.",
    "quartet": "The quartet filled every hall for the first time in 16 years.",
    "violist": "With Mr. Tobias Renn as violist, they played better still.",
    "harbours": "They toured the harbours of St. Ives and Cork.",
    "rivals": "At the festival their old rivals were waiting.",
    "jury": "However, this time the jury was of one mind!",
    "encore": "Was an encore ever refused so rudely?",
    "cloakroom": 'Most of the losers muttered "enough" and made for the cloakroom.',
    "trophy": "The trophy went home on the No. 2 bus.",
    "reed": "The story told most is how Quill changed a split reed in mid-phrase.",
}
DISTANCES = [0, 1, 2, 3, 4, 4, 3, 2, 1, 0]


def test_the_distances_of_the_papers_ten_sentences():
    units = sentence_units(document(" ".join(SEASON.values())), recipe())
    found = dict(zip(units.hashes.tolist(), units.distances.tolist(), strict=True))
    assert [found[hashed(word)] for word in SEASON] == DISTANCES


@pytest.mark.parametrize(
    ("query", "at_four"), [("none", 1), ("f1", 7 / 11), ("f2", 105 / 121), ("f3", 49 / 121)]
)
def test_a_weight_is_tf_idf_times_the_nearest_occurrences_relevance(query, at_four):
    page = document("Ada Quill sang. One. Two. Three. An oboe. Five. An oboe. " + "More. " * 4 + "A reed.")
    found = weights(page, recipe(weighting={"query": query, "content": False}))
    assert found[hashed("oboe")] == pytest.approx(2 * idf(np.array([hashed("oboe")], np.uint64))[0] * at_four)
    assert (hashed("reed") in found) == (query == "none")
    assert not {hashed("ada"), hashed("quill"), NAME} & found.keys()


def stumps(path, of_name):
    """A model in which r is `of_name` for the name, 0.8 for a unit that occurs twice, and else 0.4."""
    splits = [FEATURES.index("is_name"), FEATURES.index("count"), 0, 0, 0, 0, 0]
    leaves = [0.4, 0.4, 0.8, 0.8, *[of_name] * 4]
    path.write_bytes(json.encode(Fitted("", FEATURES, 1, 0, [splits], [[0.5, 1.5, 0, 0, 0, 0, 0]], [leaves])))
    return str(path)


FAR = "Ada Quill plays viola. " + "More. " * 12 + "An oboe, an oboe and a reed."


@pytest.mark.parametrize(("of_name", "oboe"), [(0.9, 0.72), (0.5, 0.4), (0.49, 0)])
def test_content_relevance_needs_both_scores_to_reach_theta(tmp_path, of_name, oboe):
    units = sentence_units(document(FAR), recipe())
    relevance = content_relevance(units, load_trees(stumps(tmp_path / "m.json", of_name)), 0.5)
    found = dict(zip(features_of(units)[0].tolist(), relevance, strict=True))
    assert [found[unit] for unit in (NAME, hashed("oboe"), hashed("reed"))] == pytest.approx([1, oboe, 0])


def test_the_greater_relevance_counts(tmp_path):
    plain = weights(document(FAR), recipe(weighting={"query": "none", "content": False}))
    both = weights(document(FAR), recipe(weighting={"content_model": stumps(tmp_path / "m.json", 0.9)}))
    shares = [both.get(hashed(word), 0) / plain[hashed(word)] for word in ("viola", "oboe", "reed")]
    assert shares == pytest.approx([1, 0.72, 0])


def test_the_features_of_a_unit():
    page = document(
        "Oboe\nAda Quill plays the oboe, and has done so since she was a very small child.", "Oboe"
    )
    hashes, features = features_of(sentence_units(page, recipe()))
    found = dict(zip(FEATURES, features[:, hashes.tolist().index(hashed("oboe"))].tolist(), strict=True))
    expected = {"is_name": 0, "count": 3, "first": 0, "title": 1 / 3, "heading": 1 / 3, "capital": 2 / 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
