"""A seeded crawl: real pages, with the recrawls, repeats and bad records that come with them."""

import gzip
import json
from collections import defaultdict

PAGES_A_NAME = 45
_LONGEST = 150_000  # bytes; longer pages would only add time


def read_web(reference):
    """The lines of `web` by name, for the names that have enough."""
    by_name = defaultdict(list)
    with gzip.open(reference / "data" / "web.jsonl.gz") as lines:
        for line in lines:
            if len(line) < _LONGEST:
                by_name[json.loads(line)["name"]].append(line)
    return {name: lines for name, lines in by_name.items() if len(lines) >= PAGES_A_NAME}


def crawl(web, names, rng):
    """Shuffled records. Each is dated, since Kafka and `run` would stamp an undated one differently."""

    def dated(**fields):
        return json.dumps(fields | {"fetched_at": f"2026-03-{rng.randint(1, 28):02}T00:00:00Z"}).encode()

    pages = [json.loads(line) for name in names for line in rng.sample(web[name], PAGES_A_NAME)]
    records = [dated(**page) for page in pages]
    records += rng.sample(records, 4)
    for _ in range(4):
        page, other = rng.sample(pages, 2)
        records += [
            dated(**other | {"url": page["url"], "name": page["name"]}),
            dated(url=other["url"], name=other["name"], text="Subscribe to read on."),
            dated(url=rng.choice(pages)["url"], status=404),
            dated(url=f"https://example.org/{rng.random()}", html_base64=page["html_base64"]),
            dated(url=f"https://example.org/{rng.random()}", text="A page that names nobody."),
        ]
    rng.shuffle(records)
    return records


def bad_record(rng):
    """One that no stage can read. No two are alike."""
    mark = rng.random()
    return rng.choice(
        [
            f"<html>{mark}",
            json.dumps({"text": f"No URL, {mark}"}),
            json.dumps({"url": f"https://example.org/{mark}", "text": "Cut short"})[:-5],
            json.dumps({"url": f"https://example.org/{mark}", "text": "A date", "fetched_at": "some day"}),
        ]
    ).encode()
