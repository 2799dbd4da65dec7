import json
from base64 import b64encode
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.errors import NamesakesError, Rejected, Skipped
from namesakes.intake.mapping import load_mapping
from namesakes.intake.pages import skip_reason
from namesakes.intake.text import page_text
from namesakes.intake.urls import host, url_key
from tests.intake.reading import STAMP, URL, page_of, pages_of

HTML = "<p>Ada Quill spoke.</p>"
BASE64 = b64encode(HTML.encode()).decode()
TIME = datetime(2024, 3, 5, 14, 30, tzinfo=UTC)
NAME = {"name": "Ada Quill"}
CLUSTER = {"url": URL, "response_url": URL, "status_code": 200, "timestamp": "2024-03-05T14:30:00"}
FIRECRAWL = {"markdown": "[Ada Quill](/a) **spoke**.", "metadata": {"sourceURL": URL, "statusCode": 200}}
CRAWLERS = {
    "scrapy-cluster": (CLUSTER | {"body": HTML, "attrs": NAME}, TIME),
    "nutch": (
        {"id": [URL], "content": ["Ada Quill spoke."], "tstamp": ["Tue Mar 05 15:30:00 CET 2024"]} | NAME,
        TIME,
    ),
    "crawl4ai": ({"url": URL, "markdown": {"raw_markdown": "# Ada Quill spoke."}, "metadata": NAME}, STAMP),
    "firecrawl": ({"type": "crawl.page", "data": [FIRECRAWL], "metadata": NAME}, STAMP),
    "apify": ({"url": URL, "text": "Ada Quill spoke.", "crawl": {"loadedTime": str(TIME)}} | NAME, TIME),
    "news-please": ({"url": URL, "maintext": "Ada Quill spoke.", "date_download": "None"} | NAME, STAMP),
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("preset", CRAWLERS)
def test_a_crawler_is_read_by_name_or_by_shape(preset, named):
    message, time = CRAWLERS[preset]
    (page,) = pages_of(message, preset if named else None)
    assert (page.url, page.names, page.fetched_at) == (URL, ("Ada Quill",), time)
    assert page_text(page).body == "Ada Quill spoke."


@pytest.mark.parametrize(("last", "reason"), [(None, None), (200, None), (404, "page gone")])
def test_crawl4ai_keeps_the_status_of_a_redirect_that_it_followed(last, reason):
    page = page_of(html=HTML, success=True, status_code=301, redirected_status_code=last)
    assert skip_reason(page) == reason


def test_base64_from_scrapy_cluster():
    body = b64encode("<p>Пётр</p>".encode("koi8-r")).decode()
    (page,) = pages_of(CLUSTER | {"body": body, "encoding": "koi8-r"}, "scrapy-cluster-base64")
    assert page_text(page).body == "Пётр"


def test_a_users_mapping(tmp_path):
    path = tmp_path / "items.toml"
    path.write_text('url = "link"\ntext = ["story.parts"]')
    (page,) = pages_of({"link": URL, "story": {"parts": ["One.", "Two."]}}, str(path))
    assert page_text(page).body == "One.\nTwo."
    path.write_text('body = "story"')
    with pytest.raises(NamesakesError, match="'body' is not one of"):
        load_mapping(str(path))


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (b"could not serialise", "not JSON"),
        (b"[1]", "not a JSON object"),
        (b'{"a":' * 150 + b"1" + b"}" * 150, "nested too deeply"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a":[' + b"0," * 1_000_001 + b"0]}", "too large"),
        ({"html": HTML}, "no URL"),
        ({"url": "/ada"}, "bad URL"),
        ({"url": URL + "a" * 70_000}, "URL too long"),
        ({"url": URL, "name": [f"A B{n}" for n in range(1001)]}, "too many names"),
        ({"url": URL, "fetched_at": "03/05/2024"}, "bad date"),
        ({"url": URL, "name": "Ada Quill\nBo Reed"}, "bad field"),
        ({"url": URL, "fetched_at": "March"}, "bad date"),
        ({"url": URL, "html_base64": HTML}, "bad base64"),
        (CLUSTER | {"body": BASE64}, "encoded body"),
        ({"url": URL, "html": repr(HTML.encode())}, "encoded body"),
        ({"url": URL, "title": "Ada", "body": "Ada spoke."}, "unread body"),
        ({"url": URL, "story": "Ada spoke. " * 30}, "unread body"),
        ({"url": URL, "warc_filename": "a.warc.gz", "warc_offset": 7}, "WARC pointer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rejections(message, reason):
    with pytest.raises(Rejected) as caught:
        pages_of(message)
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-05T22:30+08:00", "Tue Mar 05 22:30:00 GMT+08:00 2024", "Tue, 05 Mar 2024 14:30:00 GMT"),
        *("05.03.2024 14:30", "2024/03/05 14:30", "March 5, 2024 2:30 PM", "20240305143000"),
        *(1709649000, 1709649000000),
    ],
)
def test_spellings_of_a_time(text):
    assert page_of(fetched_at=text).fetched_at == TIME


PDF = b64encode(b"%PDF-1.7 ...").decode()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, None),
        ({"html": HTML, "status": 404}, "page gone"),
        ({"html": HTML, "status": "503"}, "error status"),
        ({"html": HTML, "status": 302}, "redirect"),
        ({"success": False, "html": "", "error_message": "timed out"}, "failed fetch"),
        ({"html_base64": PDF}, "not a text page"),
        ({"headers": {"Content-Type": ["image/png"]}}, "not a text page"),
        ({"html_base64": PDF, "title": "Ada Quill"}, None),
        ({"text": "Taken from a PDF.", "headers": {"content-type": "application/pdf"}}, None),
    ],
)
def test_what_holds_nothing_to_file(fields, reason):
    assert skip_reason(page_of(**fields)) == reason


def test_nuls_and_lone_surrogates_are_dropped():
    page = page_of(url=URL + "\0", name="Ada\ud800 Quill", title="a\0b", html="<p>c\udfffd&#0;&#xd800;")
    assert (page.url, page.names, page.title) == (URL, ("Ada Quill",), "ab")
    assert page_text(page).body.strip("\ufffd") == "cd"


def test_identity_of_urls():
    same = ["HTTPS://Example.ORG:443/ada#top", URL + "?utm_source=x&fbclid=1"]
    assert {url_key(url) for url in same} == {url_key(URL)}
    others = [URL, URL + "/", URL + "?id=1", URL + "x" * 9000, "http://example.org/ada"]
    others += ["https://www.example.org/ada", "https://example.org/Ada", "https://example.org:80/ada"]
    assert len(set(map(url_key, others))) == len(others)
    assert host("https://me@WWW.Example.org:8/a") == "www.example.org"


KEYS = st.sampled_from(
    [
        *(
            "url",
            "name",
            "html",
            "html_base64",
            "text",
            "markdown",
            "fetched_at",
            "status",
            "headers",
            "data",
        ),
        *("metadata", "sourceURL", "tstamp", "content", "success", "results", "title", "content-type"),
    ]
)
LEAVES = st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.datetimes().map(str)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=5)


@given(st.binary() | st.dictionaries(KEYS, VALUES, max_size=3).map(lambda fields: {"url": URL} | fields))
def test_any_message_is_read_or_refused(message):
    with suppress(Rejected, Skipped):
        for page in pages_of(message):
            assert "\\u0000" not in json.dumps([page.url, page.names, page_text(page).body])
