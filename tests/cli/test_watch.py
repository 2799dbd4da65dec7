from pathlib import Path

import pytest

from namesakes.errors import NamesakesError
from tests.cli.test_run import export, write


def unnamed(path, text, **fields):
    return {"url": f"https://{path}.example/", "text": text} | fields


@pytest.fixture(autouse=True)
def _database(db_url, monkeypatch, _no_ambient_settings):
    monkeypatch.setenv("NAMESAKES_DB", db_url)


def filings(cli):
    return sorted((row["name"], row["url"][8], row["matched_by"]) for row in export(cli))


def test_pages_are_filed_under_every_watched_name_that_they_spell(cli):
    Path("names.csv").write_text("Name,ID,Aliases\nRobert Quill,7,Hob Featherstone\nZoë Marsh,8,\n")
    pages = [
        unnamed("1", "ZOE MARSH met Bob Quill."),
        unnamed("2", "A story by Hob Featherstone.", name="Ida Berg"),
        unnamed("3", "Nobody is here."),
    ]
    assert "2 stored, 1 skipped" in cli("run", write("pages.jsonl", *pages), "--names", "names.csv")
    assert filings(cli) == [
        ("Ida Berg", "2", None),
        ("Robert Quill", "1", "nickname"),
        ("Robert Quill", "2", "alias"),
        ("Zoë Marsh", "1", "name"),
    ]
    assert "also Hob Featherstone  ID 7" in cli("watch", "list")


def test_removing_a_name_stops_new_filings_and_deletes_nothing(cli):
    assert cli("watch", "add", "Ada Quill", "Zoë Marsh", "QUILL, Ada") == "Added 2 names.\n"
    cli("run", write("a.jsonl", unnamed("1", "Ada Quill writes.")))
    with pytest.raises(NamesakesError, match="Ida Berg is not on the watchlist"):
        cli("watch", "remove", "Zoe Marsh", "Ida Berg")
    cli("watch", "remove", "ada quill")
    cli("run", write("b.jsonl", unnamed("2", "Ada Quill and Zoe Marsh write.")))
    assert filings(cli) == [("Ada Quill", "1", "name"), ("Zoë Marsh", "2", "name")]


def test_a_backfill_covers_a_later_name_and_leaves_the_others(cli):
    old = unnamed("1", "Zoe Marsh sings.", fetched_at="2020-02-03T04:05:00Z")
    cli("watch", "add", "Ada Quill")
    cli("run", write("pages.jsonl", old, unnamed("2", "Ada Quill met Zoe Marsh.", name="Ida Berg")))
    before = export(cli)
    cli("watch", "add", "Zoe Marsh")
    cli("watch", "backfill", "Zoe Marsh", "--from", "pages.jsonl")
    assert [row for row in export(cli) if row["name"] != "Zoe Marsh"] == before
    assert filings(cli)[2:] == [("Zoe Marsh", "1", "name"), ("Zoe Marsh", "2", "name")]
    ada, zoe = cli("watch", "list").splitlines()
    assert "since 2020-02-03 04:05" in zoe and "2020" not in ada


def test_discovery_needs_no_list(cli, ner_model):
    text = "Yesterday Margaret Thornton met David Okafor in London. Thornton's firm, Microsoft, paid."
    cli("run", write("pages.jsonl", unnamed("1", text)), "--discover", "--ner-model", ner_model)
    assert [name for name, *_ in filings(cli)] == ["David Okafor", "Margaret Thornton"]
