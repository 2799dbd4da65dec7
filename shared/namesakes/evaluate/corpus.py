"""Labelled names, with their pages read once by the pipeline's own extractor."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from namesakes.accounts.outcomes import Outcome
from namesakes.errors import NamesakesError, Rejected, Skipped
from namesakes.extract.naming import Naming
from namesakes.intake.files import read_files
from namesakes.intake.mapping import Mapping, load_mapping
from namesakes.intake.pages import read_pages
from namesakes.intake.streams import open_stream
from namesakes.intake.urls import url_key
from namesakes.messages import Filing
from namesakes.names.name import Name, parse_name
from namesakes.names.watchlist import Watchlist
from namesakes.pipeline.extractor import draft
from namesakes.records import Record

STAMP = datetime(2000, 1, 1, tzinfo=UTC)  # of an undated page; fixed, so that a score can be repeated


class Labelled(NamedTuple):
    """One name. A page's ID is its URL, or its rank in a WePS layout."""

    name: str
    pages: dict[str, Filing | None]  # None where the extractor skipped or rejected the page
    people: list[list[str]]


class _Gold(msgspec.Struct):
    name: str
    people: list[list[str]]


def file_records(
    records: Iterable[Record], mapping: Mapping
) -> Iterator[tuple[Record, list[Filing], Outcome]]:
    naming = Naming(Watchlist([]))
    for record in records:
        _, outcome, filed = draft(record, mapping, naming)
        yield record, [filing for filing, _ in filed], outcome


def best_versions(filings: Iterable[Filing]) -> dict[bytes, Filing]:
    return {filing.url_key: filing for filing in sorted(filings, key=lambda filing: filing.version)}


def read_set(pages: Path, gold: Path | None = None, format: str | None = None) -> list[Labelled]:
    """A file of pages that carry their names, and a gold file with a line for each name."""
    gold = gold or pages.with_name(f"{pages.name.partition('.json')[0]}.gold.jsonl")
    records = read_files([pages], STAMP)
    truths = _read_gold(gold)
    mapping = load_mapping(format)
    filed, skipped, rejects = defaultdict(list), set(), []
    for record, filings, outcome in file_records(records, mapping):
        for filing in filings:
            filed[filing.name_key].append(filing)
        if outcome.reject:
            rejects.append(f" {outcome.origin} was rejected: {outcome.reject.fault}.")
        elif outcome.skipped:
            skipped.update(_url_keys(record, mapping))

    corpus = []
    for name, truth in truths:
        kept = best_versions(filed[name.key])
        by_id: dict[str, Filing | None] = {}
        for url in dict.fromkeys(url for person in truth.people for url in person):
            if (key := _key(url, gold)) not in kept and key not in skipped:
                raise NamesakesError(
                    f"{gold} does not fit {pages}, which has no page {url} under the name {truth.name}."
                    + "".join(rejects[:1])
                )
            by_id[url] = kept.get(key)
        scored = {filing.url_key for filing in by_id.values() if filing}
        by_id |= {filing.url: filing for key, filing in kept.items() if key not in scored}
        corpus.append(Labelled(truth.name, by_id, truth.people))
    return corpus


def _read_gold(path: Path) -> list[tuple[Name, _Gold]]:
    truths: dict[str, tuple[Name, _Gold]] = {}
    number = 0
    try:
        with open_stream(path) as (_, lines):
            for number, line in enumerate(lines, 1):  # noqa: B007
                if text := line.decode("utf-8-sig").strip():
                    truth = msgspec.json.decode(text, type=_Gold)
                    if (name := parse_name(truth.name)).key in truths:
                        raise ValueError(f"{truth.name} has a line already")
                    if any(truth.people):
                        truths[name.key] = name, truth
    except (ValueError, Rejected) as error:
        raise NamesakesError(f"{path}:{number} is not a line of a gold file: {error}.") from None
    if not truths:
        raise NamesakesError(f"{path} holds no labelled pages.")
    return list(truths.values())


def _key(url: str, gold: Path) -> bytes:
    try:
        return url_key(url)
    except Rejected as fault:
        raise NamesakesError(f"{gold} lists {url}, which is no page's URL: {fault}.") from None


def _url_keys(record: Record, mapping: Mapping) -> list[bytes]:
    try:
        return [page.url_key for page in read_pages(record, mapping)]
    except Skipped:
        return []
