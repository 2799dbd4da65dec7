import pytest

from namesakes.concepts.building import build_dictionary
from namesakes.concepts.dictionary import Dictionary
from namesakes.concepts.sources import read_titles
from namesakes.messages import Vector, decode, encode
from namesakes.query.articles import article_of
from namesakes.weigh.vectors import vector_of
from tests.methods.pages import document, recipe

# A fictional page.
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><page>
<title>Ada Quill (disambiguation)</title><ns>0</ns><revision><text>
'''[[Ada Quill]]''' (born 1961) is a Welsh [[oboe|oboist]] and composer.
==Others==
* [[Ada Quill (geologist)|Ada Quill]] (1902-1980), Canadian geologist who studied ''glaciers''
* [[Ada M. Quill]], Welsh rugby referee
* Ada Quill, a character in [[The Salt Road]]
* [[Ada Quill Prize]], for Welsh composers
{{hndis|Quill, Ada}}</text></revision></page>
<page><title>Oboe</title><ns>0</ns><revision><text>A reed{{disambiguation needed}}</text></revision></page>
</mediawiki>"""

OBOIST = "The Welsh oboist Ada Quill played in Cardiff."
GEOLOGIST = "Ada Quill, a geologist, mapped the glaciers of Yukon."


@pytest.fixture(scope="module")
def concepts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bearers")
    (folder / "dump.xml").write_text(DUMP)
    build_dictionary(lambda scratch: read_titles([folder / "dump.xml"], scratch), folder / "d")
    return folder / "d"


def test_only_people_are_listed(concepts):
    assert Dictionary(concepts).bearers("ada quill") == [
        ("Ada M. Quill", "Welsh rugby referee"),
        ("Ada Quill", "(born 1961) is a Welsh oboist and composer."),
        ("Ada Quill (geologist)", "(1902-1980), Canadian geologist who studied glaciers"),
    ]
    assert Dictionary(concepts).bearers("bea quill") == []


@pytest.mark.parametrize(
    ("texts", "article"),
    [
        ([OBOIST, "Ada Quill gave a recital."], "Ada Quill"),
        ([GEOLOGIST], "Ada Quill (geologist)"),
        ([OBOIST, GEOLOGIST], None),
        (["Ada Quill is a geologist."], None),
        ([OBOIST, *["Ada Quill sells insurance."] * 5], None),
        (["Ada Quill sells insurance. " + "It rained. " * 50 + "A Welsh oboist rang."], None),
        ([], None),
    ],
)
def test_a_cluster_is_labelled_only_when_it_clearly_matches(concepts, texts, article):
    vectors = [vector_of(document(text), recipe(concepts=concepts)) for text in texts]
    assert article_of([decode(encode(vector), Vector) for vector in vectors]) == article
