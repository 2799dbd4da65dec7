"""The recipe of docs/scrapy.md, run against a small fictional site on loopback."""

import re
import shlex
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.conftest import ROOT

RECIPE = (ROOT / "docs" / "scrapy.md").read_text("utf-8")
CELLIST = "Renée Ashgrove, principal cellist of the Tarnmouth Philharmonic, plays Elgar's cello concerto"
PAGES = {
    "index.html": "".join(f'<a href="{name}.html">More</a> ' for name in ("concert", "review", "vet", "old")),
    "concert.html": f"<p>{CELLIST} at Wexcombe Hall on Friday, under the conductor Ilse Marrowby.</p>",
    "review.html": f"<p>A fine night at Wexcombe Hall: {CELLIST} warmly for Ilse Marrowby.</p>",
    "vet.html": "<p>Veterinary surgeon Renée Ashgrove vaccinates sheep on hill farms near Dunlarick.</p>",
}


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site").mkdir()
    for name, body in PAGES.items():
        (tmp_path / "site" / name).write_text(f'<meta charset="windows-1252">{body}', "windows-1252")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_scrapys_items_reach_postgresql_through_kafka(deployment, site, monkeypatch):
    for name, code in re.findall(r"Save this as `(.+?)`.*?```python\n(.*?)```", RECIPE, re.DOTALL):
        (deployment.folder / name).write_text(code)
    ours = {
        "https://example.org/": site,
        "127.0.0.1:9092": deployment.settings.kafka,
        "crawl.pages": deployment.settings.input_topic,
    }
    commands = re.search(r"```sh\n(.*?)```", RECIPE, re.DOTALL)[1]
    commands = re.sub("|".join(map(re.escape, ours)), lambda found: ours[found[0]], commands)
    watch, crawl, show = map(shlex.split, commands.splitlines())

    deployment.run(*watch[1:])
    deployment.worker("all")
    monkeypatch.setenv(*crawl[0].split("="))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    scrapy = deployment.spawn(sys.executable, "-m", *crawl[1:], "-s", "TELNETCONSOLE_ENABLED=0")
    assert scrapy.child.wait(120) == 0
    assert "'item_scraped_count': 5" in scrapy.output, scrapy.output
    deployment.drain()

    people = deployment.query("SELECT array_agg(url ORDER BY url) FROM current_clusters GROUP BY person_id")
    assert sorted(urls for (urls,) in people) == [
        [f"{site}concert.html", f"{site}review.html"],
        [f"{site}vet.html"],
    ]
    assert deployment.query("SELECT count(*) FROM gone") == [(1,)]
    assert "Renée Ashgrove" in deployment.run(*show[1:])
