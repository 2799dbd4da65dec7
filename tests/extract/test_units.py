import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.concepts.building import Title
from namesakes.extract.filings import make_filing
from namesakes.extract.units import find_units
from namesakes.messages import Extracted, Weighted, decode, encode
from namesakes.names.name import parse_name
from namesakes.pipeline.weighter import weigh
from namesakes.query.terms import spell
from namesakes.records import Origin, Page
from namesakes.text import entities
from namesakes.text.stems import find_stems
from namesakes.weigh.vectors import vector_of
from tests.methods.pages import NAME, dictionary, document, hashed, recipe, weights
from tests.pipeline.local import STAMP


@pytest.fixture(scope="module")
def concepts(tmp_path_factory):
    titles = "Red Sea", Title("Erythraean Sea", "Red Sea"), "Ada Quill", *string.ascii_lowercase
    letters = (Title(a + b, f"{a} {b}") for a in string.ascii_lowercase for b in string.ascii_lowercase)
    return dictionary(tmp_path_factory.mktemp("units") / "concepts.dict", *titles, *letters)


def test_a_concept_counts_under_its_article_and_within_a_sentence(concepts):
    def has_it(text):
        return hashed("red sea") in weights(document(text), recipe(concepts=concepts))

    assert has_it("Ada Quill dives in the Erythraean Sea.")
    assert not has_it("Ada Quill wore red. Sea air suits her.")
    assert hashed(NAME) not in weights(document("Ada Quill dives."), recipe(concepts=concepts))


def test_entities_are_found_near_the_name_and_the_rest_is_not_read(ner_model, monkeypatch):
    filler = "It rained all day. " * 30
    body = filler.join(
        ["Ada Quill met Barack Obama in New York. ", "Merkel left. ", "Quill flew to Hong Kong."]
    )
    read, find = [], entities.find_entities
    monkeypatch.setattr(entities, "find_entities", lambda text, model: read.append(text) or find(text, model))
    found = weights(document(body), recipe(ner_model=ner_model))
    assert {hashed("Barack Obama"), hashed("New York"), hashed("Hong Kong")} <= found.keys()
    assert hashed(NAME) not in found
    assert len(read) == 1
    assert "Merkel" not in read[0]
    assert weights(document(""), recipe(ner_model=ner_model)) == {}


def terms(text):
    stems = find_stems(text)
    return [text[start:end] for start, end in zip(stems.starts, stems.ends, strict=True)]


def test_daedalus_keeps_numbers_initials_abbreviations_and_years():
    text = "In 1998 the U.S. paid J. Quill, Ph.D., 3.5 or 1,200 florins."
    assert terms(text) == ["1998", "U.S.", "paid", "J.", "Quill", "Ph.D.", "3.5", "1,200", "florins"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("She was Connected to all of the connections", ["Connected", "connections"]),
        ("Ella es una de las que cantaban y cantaron", ["cantaban", "cantaron"]),
        ("Das sind die Häuser und nicht das Haus", ["Häuser", "Haus"]),
    ],
)
def test_stop_words_and_stems_follow_the_pages_language(text, kept):
    assert terms(text) == kept
    assert len(set(find_stems(text).hashes.tolist())) == 1


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (1, {"violins": 2}),
        (2, {"oboes": 1, "flutes": 1, "harps": 1}),
        (3, {"violins": 2, "oboes": 1, "flutes": 1, "harps": 1}),
    ],
)
def test_each_run_counts_the_terms_of_its_fields_and_they_can_be_spelled(run, expected):
    page = document("violins and a violin", title="oboes", snippet="flutes", description="harps")
    vector = vector_of(page, recipe(f"daedalus-{run}"))
    spellings = spell(vector.hashes, [page.text])
    assert dict(zip(map(spellings.get, vector.hashes.tolist()), vector.weights, strict=True)) == expected


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([NAME, "Quill", " ", ". ", "\n", "red sea", "U.S.", "²", "王", "é", "٣", "_"]))
)
def test_any_text_gives_a_sound_vector(concepts, pieces):
    for chosen in recipe(concepts=concepts), recipe("k-medoids"):
        vector = vector_of(document("".join(pieces)), chosen)
        assert (vector.hashes[1:] > vector.hashes[:-1]).all()
        assert (vector.weights > 0).all()


@pytest.mark.parametrize("method", ["long-shi", "k-medoids"])
@pytest.mark.parametrize("letters", [2, 4])
def test_the_densest_page_fits_a_message(concepts, method, letters):
    choose = random.Random(1).choices
    words = ("".join(choose(string.ascii_letters, k=letters)) for _ in range(100_000))
    text, chosen = document(f"{NAME} {' '.join(words)}"), recipe(method, concepts)
    page = Page(url=text.url, url_key=bytes(16), fetched_at=STAMP)
    filing = make_filing(Origin("test", 1), page, parse_name(NAME), text)
    extracted = encode(Extracted(filing, chosen.fingerprint, *find_units([text], chosen)))
    weighted = encode(weigh([decode(extracted, Extracted)], chosen)[0])
    assert max(len(extracted), len(weighted)) < 900_000
    assert decode(weighted, Weighted).vector.weights.tolist() == vector_of(text, chosen).weights.tolist()
