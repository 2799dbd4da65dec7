"""Which names a page is filed under."""

from typing import NamedTuple

from namesakes.errors import Rejected
from namesakes.intake.charsets import Source
from namesakes.intake.text import is_markdown, source_of
from namesakes.names.name import Name, parse_name
from namesakes.names.watchlist import Watched, Watchlist
from namesakes.records import Page, PageText
from namesakes.text.entities import PERSON, find_entities

NO_NAMES = "no source of names"
MOST_NAMES = 10_000


class Naming(NamedTuple):
    watchlist: Watchlist
    discover_with: str | None = None  # a NER model
    only_watched: bool = False  # in a backfill, which leaves other names as they are

    def rules_out(self, page: Page) -> bool:
        """Whether the page is sure to name nobody, so that it need not be parsed."""
        if page.names or self.discover_with or not len(self.watchlist) or is_markdown(page):
            return False
        head = f"{page.title}\n{page.snippet}\n".encode("ascii", "xmlcharrefreplace")  # fits any charset
        body, charset = source_of(page)
        return not self.watchlist.may_be_in(Source(head + body, charset))

    def names_of(self, page: Page, text: PageText) -> list[Watched]:
        """The names that a page was sent under, the watched names that it spells, and any discovered."""
        if not (page.names or len(self.watchlist) or self.discover_with):
            raise Rejected(
                NO_NAMES, "give each record a `name`, add names with `namesakes watch add`, or use --discover"
            )
        names = [parse_name(name) for name in page.names]
        found = []
        if len(self.watchlist) or self.discover_with:
            whole = f"{text.title}\n\n{text.snippet}\n\n{text.body}"
            found = self.watchlist.names_in(whole)
            names += self._discover(whole)
        found += [self.watchlist.resolve(name) or Watched(name, "", ()) for name in names]
        distinct = {watched.name.key: watched for watched in reversed(found)}.values()
        if len(distinct) > MOST_NAMES:
            raise Rejected("too many names", f"the page has {len(distinct):,}; the limit is {MOST_NAMES:,}")
        return [w for w in distinct if not self.only_watched or self.watchlist.resolve(w.name)]

    def _discover(self, text: str) -> list[Name]:
        if not self.discover_with:
            return []
        from namesakes.names.discovery import full_names

        entities = find_entities(text, self.discover_with)
        return full_names(text[start:end] for start, end, kind in entities if kind == PERSON)
