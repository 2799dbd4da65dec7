"""Each limit from both sides, through the real command, under a cap on memory and CPU time."""

import gzip
import io
import json
import resource
import subprocess
import zipfile
from itertools import islice, product
from string import ascii_lowercase

import pytest

from namesakes.intake import limits
from namesakes.intake.limits import MB
from tests.intake.reading import URL
from tests.intake.test_files import response, workbook
from tests.servers.process import NAMESAKES


def line(**fields):
    return json.dumps({"url": URL, "name": "Ada Quill"} | fields).encode() + b"\n"


def names(count):
    return [f"Ada Q{''.join(letters)}" for letters in islice(product(ascii_lowercase, repeat=4), count)]


def spaces(megabytes):
    return gzip.compress(b" " * MB) * megabytes


def padded_workbook(megabytes):
    data = io.BytesIO(workbook([("A", 1, "URL")]))
    with (
        zipfile.ZipFile(data, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(megabytes):
            member.write(bytes(MB))
    return data.getvalue()


def corner(column, row):
    return workbook([("A", 1, "URL"), ("A", 2, URL), (column, row, " ")])


WITHIN = {
    "page.jsonl": lambda: line(html=f'<p>Ada <a href="/x">Quill</a> {"spoke there " * 35}</p>' * 23_000),
    "depth.jsonl": lambda: line(html="<span>" * 900_000 + "</i>" * 900_000 + "Ada Quill"),
    "frames.jsonl": lambda: line(html="<iframe><noframes><noembed><title><meta></i>" * 300_000),
    "url.jsonl": lambda: line(url=f"{URL}?".ljust(limits.URL_LENGTH, "&")),
    "names.jsonl": lambda: line(name=names(limits.NAMES), text="Ada spoke of the sea. " * 50_000),
    "name.jsonl": lambda: line(name="A " * 97 + "Quill"),
    "cells.xlsx": lambda: corner("T", limits.TABLE_CELLS // 20),
}
PAST = {
    "record.jsonl.gz": (lambda: gzip.compress(b'{"a": "') + spaces(2000), "the record is over"),
    "element.json.gz": (lambda: gzip.compress(b'[{"a": "') + spaces(100), "the record is over"),
    "body.jsonl": (lambda: line(text="a " * 17 * MB), "the body is over"),
    "body.warc": (lambda: response(spaces(2000), "Content-Encoding: gzip"), "the body is over"),
    "body.html.gz": (lambda: spaces(2000), "the file is over"),
    "values.jsonl": (lambda: b'{"a": [' + b"[]," * 10 * MB + b"0]}", "JSON values"),
    "levels.jsonl": (lambda: b'{"a":' * 100_000, "100 levels"),
    "tags.jsonl": (lambda: line(html="<br>" * (limits.HTML_TAGS + 1)), "2,000,000 tags"),
    "url.jsonl": (lambda: line(url=URL + "&" * 20 * MB), "URL too long"),
    "names.jsonl": (lambda: line(name=names(400_000)), "too many names"),
    "name.jsonl": (lambda: line(name="Ada " * 5 * MB), "name too long"),
    "table.csv.gz": (lambda: spaces(2000), "512 MB"),
    "unzipped.xlsx": (lambda: padded_workbook(513), "512 MB"),
    "cells.xlsx": (lambda: corner("XFD", 1_000_000), "20,000,000 cells"),
}


def capped(*arguments, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1500 * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)

    command = [NAMESAKES, *arguments]
    done = subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


@pytest.mark.parametrize("file", WITHIN)
def test_input_within_a_limit_is_read(file, tmp_path):
    (tmp_path / file).write_bytes(WITHIN[file]())
    (tmp_path / "names.txt").write_text("Bo Reed")
    said = capped("run", file, "--names", "names.txt", folder=tmp_path)
    assert f"{'0 stored, 1' if file.endswith('xlsx') else '1 stored, 0'} skipped, 0 rejected" in said


@pytest.mark.parametrize("file", PAST)
def test_input_past_a_limit_is_refused_and_the_rest_is_read(file, tmp_path):
    make, cause = PAST[file]
    (tmp_path / file).write_bytes(make())
    (tmp_path / "sound.jsonl").write_bytes(line())
    said = capped("run", file, "sound.jsonl", folder=tmp_path)
    assert cause in said
    assert "1 stored, 0 skipped, " in said
