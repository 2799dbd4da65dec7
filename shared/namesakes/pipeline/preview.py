"""How records would be read. Nothing is stored."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from namesakes.errors import NoDatabase, Rejected, Skipped
from namesakes.extract.naming import Naming
from namesakes.intake.mapping import load_mapping
from namesakes.intake.pages import read_pages, skip_reason
from namesakes.intake.text import page_text
from namesakes.names.lists import read_watchlist
from namesakes.names.watchlist import Watchlist
from namesakes.pipeline.extractor import NOBODY
from namesakes.pipeline.front import discovery_model
from namesakes.records import Record
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes.store.watchlist import LiveWatchlist

_START = 300


class Reading(NamedTuple):
    origin: str
    fields: dict[str, str]


def preview(records: Iterable[Record], settings: Settings, names: Path | None = None) -> Iterator[Reading]:
    """Look for the names in a file, or else for the watchlist's, if there is a database yet."""
    mapping = load_mapping(settings.format)
    naming = Naming(_watchlist(settings, names), discovery_model(settings, settings.ner_model))
    for record in records:
        fields: dict[str, str] = {}
        try:
            for page in read_pages(record, mapping):
                fields = {"url": page.url, "fetched": f"{page.fetched_at:%Y-%m-%d %H:%M} UTC"}
                if not (reason := skip_reason(page)):
                    text = page_text(page)
                    fields |= {"title": text.title, "text": (text.body or text.snippet)[:_START]}
                    fields["names"] = "; ".join(sorted(w.name.spelling for w in naming.names_of(page, text)))
                    reason = None if fields["names"] else NOBODY
                yield Reading(str(record.origin), fields | {"skipped": reason or ""})
        except Skipped as skip:
            yield Reading(str(record.origin), {"skipped": skip.reason})
        except Rejected as fault:
            yield Reading(str(record.origin), fields | {"rejected": str(fault)})


def _watchlist(settings: Settings, names: Path | None) -> Watchlist:
    if names:
        rows = read_watchlist(names)
        return Watchlist((w.name.key, w.name.spelling, [a.spelling for a in w.aliases]) for w in rows)
    try:
        with Database.open(settings) as db:
            return LiveWatchlist(db).current()
    except NoDatabase:
        return Watchlist([])
