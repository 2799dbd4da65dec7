import bz2
import gzip
import io
import json
import lzma
import zipfile
import zlib

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import NamesakesError
from namesakes.intake import json_files, limits
from namesakes.intake.files import read_files, total_size
from namesakes.intake.tables import read_table, text_lines
from tests.intake.reading import STAMP, URL, outcomes

MESSAGES = [{"url": f"{URL}/{n}", "text": f'José "{n}" ]}}'} for n in range(3)]
PAGES = [(message["url"], message["text"]) for message in MESSAGES]
LINES = "\n".join(map(json.dumps, MESSAGES)).encode()
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]
HTML = b"<p>Ada Quill</p>"


@pytest.fixture
def save(tmp_path):
    def write(name, data):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n \r\n"),
        LINES.decode().encode("utf-16"),
        json.dumps(MESSAGES).encode(),
        json.dumps(MESSAGES, indent=2).encode(),
        "\n".join(json.dumps(message, indent=2) for message in MESSAGES).encode(),
    ],
    ids=["lines", "utf-16", "array", "pretty array", "pretty objects"],
)
def test_json(save, data, compress):
    path, counts = save("pages.json", compress(data)), []
    assert outcomes(path) == PAGES
    list(read_files([path], STAMP, counts.append))
    assert sum(counts) == total_size([path])


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_file_cut_short_says_so(save, compress):
    assert outcomes(save("pages.jsonl", compress(LINES)[:-12]))[-1] == "damaged file"


@pytest.mark.parametrize("template", [b"%b\n%b", b"[\n%b,\n%b]"])
@pytest.mark.parametrize(
    ("bad", "reason"), [(b'{"url": "cut', "not JSON"), (b'{"a": "%b"}' % (b"x" * 500), "too large")]
)
def test_records_go_on_after_a_bad_one(save, monkeypatch, template, bad, reason):
    monkeypatch.setattr(limits, "RECORD_BYTES", 300)
    assert outcomes(save("a.json", template % (bad, LINES.split(b"\n")[0]))) == [reason, PAGES[0]]


@given(st.lists(st.dictionaries(st.text(), st.lists(st.text()))), st.integers(1, 9))
def test_an_array_is_cut_alike_wherever_its_chunks_end(items, size):
    data = json.dumps(items).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "CHUNK", size)
        assert [json.loads(item) for _, item, _ in json_files.read_json(data, io.BytesIO(data))] == items


def test_a_missing_file_stops_everything(save, tmp_path):
    with pytest.raises(NamesakesError, match="absent"):
        next(read_files([save("a.jsonl", LINES), tmp_path / "absent"], STAMP))


def warc(block, kind="response", content_type="application/http; msgtype=response"):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{URL}>\r\nWARC-Date: 2024-03-05T14:30:00Z\r\n"
    return (
        f"{head}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n".encode()
        + block
        + b"\r\n\r\n"
    )


def response(body, header="Server: x", status=200):
    return warc(f"HTTP/1.1 {status} X\r\n{header}\r\n\r\n".encode() + body)


def chunked(body):
    return b"5\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:])


def test_warc_and_wet(save):
    both = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked"
    records = [
        warc(b"GET / HTTP/1.1\r\n\r\n", "request"),
        response(chunked(gzip.compress(HTML)), both),
        response(HTML, both),
        response(zlib.compress(HTML), "Content-Encoding: deflate"),
        warc(b"Ada Quill", "conversion", "text/plain"),
        response(HTML, status=410),
        response(b"%PDF-1.4"),
        response(gzip.compress(b" " * (limits.BODY_BYTES + 1), 1), both),
        response(HTML)[:-9],
    ]
    expected = [(URL, "Ada Quill")] * 4 + ["page gone", "not a text page", "too large", "damaged file"]
    assert outcomes(save("a.warc.gz", b"".join(map(gzip.compress, records))), "nutch")[:8] == expected


@pytest.mark.parametrize("data", [response(HTML).replace(b"\r", b""), response(HTML)[:30]])
def test_a_mangled_warc_is_not_taken_for_an_empty_one(save, data):
    assert outcomes(save("a.warc", data))[-1] == "damaged file"


def test_a_folder(save, tmp_path):
    save("a.html", b"<!-- saved from url=(0023)%b -->" % URL.encode() + HTML)
    save("a_files/frame.html", HTML)
    save("b.htm", b'<link rel="canonical" href="%b/b">' % URL.encode() + HTML)
    save("c.pdf", b"%PDF-1.4")
    note = save("notes/d.txt", b"Ada <b> Quill")
    expected = [
        (URL, "Ada Quill"),
        (f"{URL}/b", "Ada Quill"),
        "not a text page",
        (note.as_uri(), "Ada <b> Quill"),
    ]
    assert outcomes(tmp_path, "firecrawl") == expected


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("charset", ["utf-8-sig", "utf-16", "cp1252"])
def test_csv(save, separator, charset):
    text = f'Results\r\n\r\nLink|Text\r\n|\r\n{URL}|"José Müller; a, b"\r\n'.replace("|", separator)
    assert outcomes(save("a.csv", text.encode(charset)), "apify") == [(URL, "José Müller; a, b")]


def workbook(cells):
    """The least that is an XLSX file."""
    row = '<row r="{1}"><c r="{0}{1}" t="inlineStr"><is><t>{2}</t></is></c></row>'
    link = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    sheets = f'<workbook xmlns:r="{kind}"><sheets><sheet name="a" sheetId="1" r:id="r"/></sheets></workbook>'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", link.format(f"{kind}/officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/workbook.xml", sheets)
        archive.writestr("xl/_rels/workbook.xml.rels", link.format(f"{kind}/worksheet", "worksheets/a.xml"))
        rows = "".join(row.format(*cell) for cell in cells)
        archive.writestr("xl/worksheets/a.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    return data.getvalue()


def test_xlsx(save):
    cells = [("B", 2, "Results"), ("B", 4, "URL"), ("B", 6, URL)]
    path = save("a.xlsx", workbook(cells))
    assert list(read_table(path, lambda row: "URL" in row)) == [(4, ["URL"]), (6, [URL])]
    assert outcomes(path) == [(URL, "")]


def test_lists_with_no_header(save):
    path = save("a.csv", b"Quill, Ada\r\rBo Reed")
    assert list(read_table(path, lambda row: False)) == [(1, ["Quill, Ada"]), (3, ["Bo Reed"])]
    assert list(text_lines(path)) == ["Quill, Ada", "", "Bo Reed"]


def test_an_open_quote_swallows_no_rows(save):
    [record] = read_files([save("a.csv", f'url,title\n{URL},"Ada\n{URL},Bo\n'.encode())], STAMP)
    assert "line 2: a quotation mark is not closed" in record.fault.detail


def test_an_unreadable_table_costs_no_other_record(save, cli, tmp_path):
    rows = f'url,name,title\n{URL}/a,Ada Quill,Pilot\n{URL}/b,Ada Quill,"Open\n{URL}/c,Ada Quill,Lost\n'
    named = [json.dumps(message | {"name": "Ada Quill"}).encode() for message in MESSAGES]
    files = {
        "a.jsonl": named[0],
        "b.xlsx": b"PK\3\4",
        "c.csv": rows.encode(),
        "d.csv": b"x,y",
        "e.jsonl": named[1],
    }
    db = f"--db=sqlite:///{tmp_path}/a.db"
    for _ in range(2):
        assert "3 stored, 0 skipped, 3 rejected" in cli("run", *map(save, files, files.values()), db)
    assert len(cli("export", db).splitlines()) == 3
    assert cli("rejected", db).count("a quotation mark is not closed") == 1


SAMPLES = {
    "a.jsonl.gz": gzip.compress(LINES, mtime=0),
    "a.json": json.dumps(MESSAGES).encode(),
    "a.warc": response(chunked(HTML), "Transfer-Encoding: chunked") * 2,
    "a.csv": f'url,title\n{URL},"Ada"\n'.encode(),
    "a.xlsx": workbook([("A", 1, "URL"), ("A", 2, URL)]),
    "a.html": b'<link rel=canonical href="http://a.org/">' + HTML,
}


@pytest.mark.parametrize("name", SAMPLES)
@given(start=st.integers(0, 300), length=st.integers(0, 30), noise=st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, start, length, noise):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(SAMPLES[name][:start] + noise + SAMPLES[name][start + length :])
    assert outcomes(path) or name in ("a.csv", "a.warc")  # whose one row or whose record types may be hit
