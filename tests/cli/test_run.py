import gzip
import json
import os
import pty
import subprocess
import time
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.pipeline.local import by_person, page, without_ids
from tests.servers.process import NAMESAKES, free_ports

SAMPLE = ROOT / "sample" / "pages.jsonl"


def export(cli, *options):
    return [json.loads(line) for line in cli("export", *options).splitlines()]


def write(path, *pages):
    Path(path).write_text("".join(json.dumps(each) + "\n" for each in pages))
    return path


def test_the_sample_gives_its_people(cli, db_url):
    assert cli("run", SAMPLE, "--db", db_url).endswith("33 stored, 1 skipped, 0 rejected\n")
    gold = map(json.loads, SAMPLE.with_suffix(".gold.jsonl").read_text().splitlines())
    found = by_person(export(cli, "--db", db_url)).values()
    assert sorted(sorted(row["url"] for row in rows) for rows in found) == sorted(
        sorted(person) for name in gold for person in name["people"]
    )


def test_gzip_standard_input_and_jobs_give_the_same_rows(cli):
    Path("pages.jsonl.gz").write_bytes(gzip.compress(SAMPLE.read_bytes()))
    cli("run", "pages.jsonl.gz", "--jobs", 2)
    subprocess.run([NAMESAKES, "run", "-", "--db", "sqlite:///b.db"], input=SAMPLE.read_bytes(), check=True)
    assert without_ids(export(cli)) == without_ids(export(cli, "--db", "sqlite:///b.db")) != set()


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    subprocess.run([NAMESAKES, "run", SAMPLE], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"Reading" in os.read(ours, 1 << 16)


def test_a_killed_run_and_two_at_once_end_as_one_clean_run(cli):
    pages = [page(f"p{n}", "abc"[n % 3], name=f"Ada Quill{'abcdefghij'[n % 10]}") for n in range(5500)]
    cli("run", write("pages.jsonl", *pages), "--db", "sqlite:///clean.db")

    cli("watch", "add", "Nobody Atall")
    with subprocess.Popen([NAMESAKES, "run", "-"], stdin=subprocess.PIPE) as doomed:
        doomed.stdin.write(Path("pages.jsonl").read_bytes() + b" " * 5_000_000)
        doomed.stdin.flush()
        while doomed.poll() is None and not (stored := len(export(cli))):
            time.sleep(0.1)
        doomed.kill()
    assert 0 < stored < len(pages)

    both = [subprocess.Popen([NAMESAKES, "run", "pages.jsonl"]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert without_ids(export(cli)) == without_ids(export(cli, "--db", "sqlite:///clean.db"))


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ("run nowhere.jsonl", {}, "nowhere.jsonl"),
        ("run pages.jsonl --method best", {}, "long-shi"),
        ("run pages.jsonl", {"NAMESAKES_JOBS": "many"}, "NAMESAKES_JOBS"),
        ("run pages.jsonl --db mysql://me:hunter2@127.0.0.1/db", {}, "postgresql://"),
        ("run pages.jsonl --db postgresql://me:pw@hunter2@127.0.0.1/db", {}, "%40"),
        ("run pages.jsonl --db postgresql://me:hunter2@127.0.0.1:{port}/db", {}, "refused"),
        ("run pages.jsonl --db sqlite:///pages.jsonl", {}, "not a database"),
        ("run pages.jsonl --db sqlite:///no/folder.db", {}, "no/folder.db"),
        ("export", {}, "no database at namesakes.db"),
    ],
)
def test_a_mistake_gets_one_line(arguments, environment, cause):
    write("pages.jsonl", page("p", "abc"))
    command = [NAMESAKES, *arguments.format(port=free_ports(1)[0]).split()]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert cause in line and "hunter2" not in line


def test_rejects_are_listed_exported_and_replayed(cli):
    nameless = {"url": "https://p.example/", "text": "Ada Quill writes."}
    assert "namesakes watch add" in cli("run", write("pages.jsonl", nameless))
    assert "no source of names: 1 record\n  " in cli("rejected")
    assert json.loads(cli("rejected", "--export")) == nameless
    cli("watch", "add", "Ada Quill")
    assert cli("rejected", "--replay").endswith("1 stored, 0 skipped, 0 rejected\n")
    assert cli("rejected") == "0 rejected\n"


def test_preview_shows_a_reading_and_stores_nothing(cli):
    pages = page("p", title="A\x1b[2J title", text="", html="<p>Ada Quill</p>writes"), {}, page("q")
    shown = cli("preview", write("pages.jsonl", *pages), "-n", 2)
    assert "names    Ada Quill" in shown and "text     Ada Quill writes" in shown and "rejected" in shown
    assert "q.example" not in shown and "\x1b" not in shown
    assert [path.name for path in Path().iterdir()] == ["pages.jsonl"]


def test_letters_that_the_terminal_lacks_are_replaced(cli):
    cli("run", SAMPLE)
    command, ascii_only = [NAMESAKES, "people", "Tomas Okafor"], os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.check_output(command, env=ascii_only).startswith(b"Tom?s Okafor")
