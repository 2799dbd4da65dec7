"""A table of search results, as native messages."""

import re
from collections.abc import Iterator
from pathlib import Path

from namesakes.errors import NamesakesError, Rejected
from namesakes.intake.message import encode_native
from namesakes.intake.streams import Entry
from namesakes.intake.tables import read_table

# The headings of each field, the best first, in lower case and without spaces or punctuation.
_HEADINGS = {
    "url": ("url", "link", "pageurl", "resulturl", "sourceurl", "href", "uri", "webaddress"),
    "name": ("name", "fullname", "personname", "person", "names", "query", "searchterm"),
    "title": ("title", "pagetitle", "headline"),
    "snippet": ("snippet", "description", "summary", "excerpt", "abstract"),
    "html": ("html",),
    "html_base64": ("htmlbase64",),
    "text": ("text", "content", "body", "fulltext", "maintext"),
    "fetched_at": ("fetchedat", "fetched", "crawledat", "retrieved", "timestamp"),
    "status": ("statuscode", "httpstatus", "status"),
}


def read_results(path: Path) -> Iterator[Entry]:
    rows = read_table(path, lambda cells: "url" in _columns(cells))
    _, header = next(rows, (0, []))
    columns = _columns(header)
    if header and "url" not in columns:
        raise NamesakesError(f"{path} has no column headed `url` or `link`.")
    for number, cells in rows:
        # Other columns go along, so that a body under an unknown heading is noticed.
        fields = {f"column {heading}": cell for heading, cell in zip(header, cells, strict=False)}
        for field, index in columns.items():
            fields.pop(f"column {header[index]}", None)
            fields[field] = cells[index] if index < len(cells) else ""
        fields["name"] = fields.get("name", "").strip('"“”')  # as it was typed into the search box
        if not any(map(str.isdigit, fields.get("status", ""))):
            fields.pop("status", None)  # an analyst's own column, such as "reviewed"
        fault = None
        if any(cells[len(header) :]):
            fault = Rejected(
                "bad row", "it has more cells than the header; quote cells that hold the separator"
            )
        yield number, encode_native(**fields), fault


def _columns(header: list[str]) -> dict[str, int]:
    keys = [re.sub(r"[\W_]", "", cell[:100].lower()) for cell in header]
    return {
        field: keys.index(key)
        for field, headings in _HEADINGS.items()
        for key in reversed(headings)
        if key in keys
    }
