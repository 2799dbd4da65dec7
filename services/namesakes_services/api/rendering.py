"""Fill the templates. Everything is escaped, and only a web address becomes a link."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from namesakes.intake.urls import host
from namesakes.query.people import Person
from namesakes_services.cli.terminal import counted

_SLOTS = 40  # of a timeline


class Bar(NamedTuple):
    slot: int
    height: float  # from 0 to 1
    pages: int


def render(screen: str, status: int = 200, /, **values: object) -> HTMLResponse:
    html = _environment().get_template(f"{screen}.html").render({"name": "", "made": None} | values)
    return HTMLResponse(html.encode(errors="replace"), status)


def marked(text: str, terms: Iterable[str], name: str) -> Markup:
    """The text, with the terms highlighted and the name's words in bold."""
    evidence, own = (
        "|".join(_pattern(phrase) for phrase in sorted(set(phrases), key=len, reverse=True)) or "(?!)"
        for phrases in (terms, (word for word in name.split() if len(word.strip(".")) > 1))
    )
    parts, at = [], 0
    for found in re.finditer(f"({evidence})|{own}", text, re.IGNORECASE):
        parts += [
            text[at : found.start()],
            Markup("<mark>{}</mark>" if found[1] else "<b>{}</b>").format(found[0]),
        ]
        at = found.end()
    return Markup().join([*parts, text[at:]])


def period(people: Sequence[Person]) -> tuple[date, date]:
    """What the timelines of one screen share."""
    return min(p.first_seen for p in people).date(), max(p.last_seen for p in people).date()


def bars(timeline: Mapping[date, int], start: date, end: date) -> list[Bar]:
    counts: dict[int, int] = {}
    for day, pages in timeline.items():
        slot = round((day - start) / (end - start) * (_SLOTS - 1)) if end > start else _SLOTS - 1
        counts[slot] = counts.get(slot, 0) + pages
    tallest = max(3, *counts.values())
    return [Bar(slot, (pages / tallest) ** 0.5, pages) for slot, pages in counts.items()]


def _pattern(phrase: str) -> str:
    """As whole words, in a script that has spaces between them."""
    words = r"\s+".join(map(re.escape, phrase.split()))
    return words if phrase[0] >= "\u2e80" else rf"(?<![^\W\d_]){words}(?![^\W\d_])"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "marked": marked,
        "counted": counted,
        "site": lambda url: host(url).removeprefix("www.") or url,
        "day": lambda time: f"{time.day} {time:%b %Y}",
    }
    environment.tests["web_address"] = lambda url: url.lower().startswith(("http://", "https://"))
    environment.globals |= {"period": period, "bars": bars, "slots": _SLOTS}
    return environment
