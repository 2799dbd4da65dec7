"""Short ways from a message or a file to its pages."""

import json
from datetime import UTC, datetime

from namesakes.errors import Rejected
from namesakes.intake.files import read_files
from namesakes.intake.mapping import load_mapping
from namesakes.intake.pages import read_pages, skip_reason
from namesakes.intake.text import page_text
from namesakes.records import Origin, Record

STAMP = datetime(2025, 1, 1, tzinfo=UTC)
URL = "https://example.org/ada"


def pages_of(message, format=None):
    data = message if isinstance(message, bytes) else json.dumps(message).encode()
    return read_pages(Record(Origin("test", 1), data, STAMP), load_mapping(format))


def page_of(**fields):
    (page,) = pages_of({"url": URL} | fields)
    return page


def outcomes(path, format=None):
    """For each page, (URL, body) or why it is not filed."""
    found = []
    for record in read_files([path], STAMP):
        try:
            for page in read_pages(record, load_mapping(format)):
                found.append(skip_reason(page) or (page.url, page_text(page).body))
        except Rejected as error:
            found.append(error.reason)
    return found
