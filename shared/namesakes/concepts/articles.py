"""Titles from a `pages-articles` XML dump."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse

import mwparserfromhell

from namesakes.concepts.building import Title
from namesakes.errors import Rejected
from namesakes.names.name import Name, parse_name

# The templates that mark a disambiguation page, in English and some of the larger editions.
_AMBIGUOUS = re.compile(
    r"__DISAMBIG__|\{\{\s*(?:(?:[\w -]{1,30} )?disambiguation(?: cleanup)?|disambig|disamb|dab|hndis|geodis"
    r"|begriffsklärung|homonymie|desambiguación|desambiguação|disambigua|неоднозначность|пояснение)\s*[|}]",
    re.IGNORECASE,
)
_NOT_A_MARK = re.compile(r"\{\{\s*(?:r |italic )", re.IGNORECASE)
_QUALIFIER = re.compile(r" \([^()]*\)$")
_ENTRY = re.compile(r"^[*#:' ]*(\[\[.{1,600})", re.MULTILINE)


def read_articles(stream: IO[bytes]) -> Iterator[Title]:
    events = iterparse(stream, ("start", "end"))
    _, root = next(events)
    for event, page in events:
        if event == "start" or page.tag.rpartition("}")[2] != "page":
            continue
        if page.findtext("{*}ns", "0") == "0":
            title = page.findtext("{*}title", "")
            text = page.findtext("{*}revision/{*}text", "")
            if (redirect := page.find("{*}redirect")) is not None:
                yield Title(title, redirect.get("title", "").partition("#")[0])
            elif title.endswith(" (disambiguation)") or _is_marked(text):
                yield Title(title, ambiguous=True, bearers=tuple(_bearers(title, text)))
            else:
                yield Title(title)
        root.clear()


def _is_marked(text: str) -> bool:
    return any(not _NOT_A_MARK.match(mark[0]) for mark in _AMBIGUOUS.finditer(text))


def _bearers(title: str, text: str) -> Iterator[tuple[str, str, str]]:
    """The lines that begin with a link to someone of the title's surname."""
    if not (name := _as_name(title)):
        return
    for entry in _ENTRY.findall(text):
        line = mwparserfromhell.parse(entry)
        for link in line.filter_wikilinks()[:1]:
            article = str(link.title).replace("_", " ").strip()
            if "#" not in article and (bearer := _as_name(article)) and bearer.family == name.family:
                line.remove(link)
                yield name.key, article, line.strip_code().strip(" ,'")


def _as_name(title: str) -> Name | None:
    try:
        return parse_name(_QUALIFIER.sub("", title))
    except Rejected:
        return None
