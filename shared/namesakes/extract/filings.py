"""File a page under a name: cut its text to size, and find the mentions in it."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from namesakes.extract.document import Document, whole_words
from namesakes.messages import Filing, Version
from namesakes.names.mentions import Form, find_mentions
from namesakes.names.name import Name
from namesakes.records import Origin, Page, PageText

TEXT_BYTES = 200_000  # of the body, so that a message fits any broker
_FIELD = 2_000  # characters of the title, of the snippet and of the description


def make_document(url: str, text: PageText, name: Name, aliases: Sequence[Name], budget: int) -> Document:
    title, snippet, description = (
        field[:_FIELD].replace("\n", " ") for field in (text.title, text.snippet, text.description)
    )
    body = text.body
    if len(body) * 4 > budget and (size := len(body.encode())) > budget:
        body = _nearest(body, name, aliases, budget * len(body) // size)
        body = body.encode()[:budget].decode(errors="ignore")
    # A blank line keeps a name from being read across two fields.
    fields = [f"{title}\n\n", f"{snippet}\n\n", f"{description}\n\n"]
    snippet_at = len(fields[0])
    description_at = snippet_at + len(fields[1])
    whole = "".join([*fields, body])
    mentions = find_mentions(whole, name, aliases)
    return Document(name.spelling, url, whole, snippet_at, description_at, len(whole) - len(body), mentions)


def make_filing(origin: Origin, page: Page, name: Name, document: Document) -> Filing:
    spellings = [mention for mention in document.mentions if mention.spells]
    forms = {mention.form for mention in spellings}
    matched_by = next((f.name.lower() for f in (Form.NAME, Form.ALIAS, Form.NICKNAME) if f in forms), None)
    spelled = 1 + (spellings[-1].start >= document.body_at) if spellings else 0
    packed, digest = document.pack()
    return Filing(
        origin=origin,
        name_key=name.key,
        spelling=name.spelling,
        url_key=page.url_key,
        url=page.url,
        title=document.text[: document.snippet_at].strip(),
        snippet=document.snippet(),
        matched_by=matched_by,
        version=Version(spelled, page.fetched_at, digest),
        document=packed,
    )


def _nearest(body: str, name: Name, aliases: Sequence[Name], characters: int) -> str:
    """The passages around the mentions, all of one radius: the widest that fits."""
    most = max(1, characters // 200)  # each keeps enough context to be read
    mentions = find_mentions(body, name, aliases, most)
    anchors = ([m for m in mentions if m.spells] or mentions)[:most]
    if not anchors:
        return body[:characters]
    starts, ends = np.array([(m.start, m.end) for m in anchors]).T

    def passages(radius: int) -> list[tuple[int, int, int, int]]:
        breaks = np.flatnonzero(starts[1:] - ends[:-1] > 2 * radius)
        firsts, lasts = starts[np.r_[0, breaks + 1]].tolist(), ends[np.r_[breaks, -1]].tolist()
        return [
            (max(0, a - radius), min(len(body), b + radius), a, b) for a, b in zip(firsts, lasts, strict=True)
        ]

    radius = bisect(range(characters), characters, key=lambda r: sum(b - a + 1 for a, b, *_ in passages(r)))
    return "\n".join(body[slice(*whole_words(body, *span))].strip() for span in passages(max(0, radius - 1)))
