import bz2
import gzip
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.concepts.building import Title
from namesakes.concepts.sources import read_titles
from namesakes.errors import NamesakesError
from tests.concepts.matching import matches
from tests.methods.pages import hashed


@pytest.fixture
def dumps(reference):
    return lambda pattern: sorted((reference / "data" / "wikipedia-dumps").glob(pattern))


@pytest.fixture
def build(cli, tmp_path):
    def run(*files):
        cli("concepts", "build", *files, "--output", tmp_path / "built.dict")
        return tmp_path / "built.dict"

    return run


def test_the_real_xml_dump(dumps, build, tmp_path):
    titles = list(read_titles(dumps("enwiki*.bz2"), tmp_path))
    assert sum(title.ambiguous for title in titles) == 8
    assert matches(build(*dumps("enwiki*.bz2")), "AccessibleComputing, Alien and Abraham Lincoln") == {
        "AccessibleComputing": hashed("Computer accessibility"),
        "Abraham Lincoln": hashed("Abraham Lincoln"),
    }


def test_the_real_dumps_of_every_kind_in_one_dictionary(dumps, build):
    text = "Zürich, Obergesteln, Main Page, Username, ABBA: The Movie, григориански календар"
    assert matches(build(*dumps("*.sql.gz"), *dumps("*.tsv"), *dumps("bgwiki*")), text) == {
        "Zürich": hashed("Turitg"),
        **{title: hashed(title) for title in ("Obergesteln", "ABBA: The Movie", "григориански календар")},
    }


def test_a_run_joins_pages_through_a_real_redirect_with_the_real_ner_model(
    dumps, build, cli, ner_model, tmp_path
):
    texts = "Ada Quill of Zürich.", "Ada Quill of Turitg.", "Ada Quill of Obergesteln."
    pages = [{"url": f"https://{n}.example/", "name": "Ada Quill", "text": t} for n, t in enumerate(texts)]
    (file := tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, pages)))

    def run(db, *options):
        summary = cli("run", file, "--db", f"sqlite:///{tmp_path}/{db}", "--method", "long-shi", *options)
        rows = map(json.loads, cli("export", "--db", f"sqlite:///{tmp_path}/{db}").splitlines())
        return summary, len({row["person_id"] for row in rows})

    summary, people = run("plain.db")
    assert ("no dictionary and no NER model" in summary, people) == (True, 3)
    summary, people = run("full.db", "--concepts", build(*dumps("*.sql.gz")), "--ner-model", ner_model)
    assert (bool(re.search("the dictionary .*built.dict and the NER model", summary)), people) == (True, 2)


def sql(table, columns, rows):
    schema = "".join(f"  `{column}` blob,\n" for column in columns.split())
    return f"-- MySQL dump\nCREATE TABLE `{table}` (\n{schema});\nINSERT INTO `{table}` VALUES {rows};\n"


PAGE = "page_id page_namespace page_title page_is_redirect"
END = "-- Dump completed\n"


@settings(max_examples=50)
@given(st.lists(st.text("a'\\(),;\" é", min_size=1), min_size=1), st.sampled_from([",", ",\n"]))
def test_sql_quoting_and_page_props(tmp_path_factory, titles, comma):
    folder = tmp_path_factory.mktemp("sql")
    escaped = (re.sub(r"""['"\\]""", r"\\\g<0>", title) for title in titles)
    rows = comma.join(f"({number},0,'{title}',0)" for number, title in enumerate(escaped))
    (page := folder / "page.sql").write_text(sql("page", PAGE, rows) + END)
    props = sql("page_props", "pp_page pp_propname", "(0,'disambiguation'),(1,'other')") + END
    (page_props := folder / "props.sql").write_text(props)
    expected = [Title(title, ambiguous=number == 0) for number, title in enumerate(titles)]
    assert list(read_titles([page_props, page], folder)) == expected


XML = b"<mediawiki><page><title>Red Sea</title><ns>0</ns></page></mediawiki>"
FAULTY = {
    "cut.xml": (XML[:-9], "cut short"),
    "cut.xml.bz2": (bz2.compress(XML)[:-20], "cut short"),
    "cut.tsv.gz": (gzip.compress(b"page_title\n" + b"Red_Sea\n" * 9)[:-9], "cut short"),
    "row.sql": (sql("page", PAGE, "(1,0,'Red_Sea',0),(2,0,'De").encode(), "inside an INSERT"),
    "statement.sql": (sql("page", PAGE, "(1,0,'Red_Sea',0)").encode(), "cut short"),
    "alone.sql": ((sql("page_props", "pp_page pp_propname", "(1,'a')") + END).encode(), "`page` dump"),
    "links.sql": (sql("pagelinks", "a", "(1)").encode(), "page_props"),
    "feed.xml": (b"<rss></rss>", "not a Wikimedia dump"),
    "headless.csv": (b"Red Sea,Erythraean Sea\n", "add a header"),
    "termless.csv": (b"term,aliases\n,Erythraean Sea\n", "row 2 has no term"),
    "empty.txt": (b"", "no titles"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_file_is_named_and_the_earlier_dictionary_stays(build, tmp_path, name):
    (tmp_path / "good.xml").write_bytes(XML)
    before = build(tmp_path / "good.xml").read_bytes()
    content, cause = FAULTY[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(NamesakesError, match=f"{name}.*{cause}"):
        build(tmp_path / "good.xml", tmp_path / name)
    assert (tmp_path / "built.dict").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"good.xml", "built.dict", name}


@pytest.mark.parametrize(
    "text",
    [
        "term,aliases\nRed Sea,Erythraean Sea; Mare Rubrum\n",
        'Our terms\r\n\r\nNote;TERM ;Synonyms\r\nsalty;Red Sea;"Erythraean Sea, Mare Rubrum"\r\n;;\r\n',
        "title\tredirect_to\nRed Sea\t\nErythraean Sea\tRed Sea\nMare Rubrum\tErythraean Sea\n",
        "Term,Redirect to\nErythraean Sea,Red Sea\nMare Rubrum,Red Sea\n",
    ],
)
def test_a_glossary_as_users_save_it(build, tmp_path, text):
    (tmp_path / "glossary.csv").write_text(text)
    found = matches(build(tmp_path / "glossary.csv"), "Our terms: salty Red Sea, Erythraean Sea, Mare Rubrum")
    assert found == dict.fromkeys(["Red Sea", "Erythraean Sea", "Mare Rubrum"], hashed("Red Sea"))


def test_a_plain_list_of_terms(build, tmp_path):
    (tmp_path / "terms.txt").write_text("Zu\u0308rich\n\nWashington, D.C.\n")
    assert list(matches(build(tmp_path / "terms.txt"), "Zürich or Washington D C")) == [
        "Zürich",
        "Washington D C",
    ]
