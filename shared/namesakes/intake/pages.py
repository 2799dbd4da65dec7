"""A record, read through a mapping into pages."""

import re
from datetime import datetime

import pybase64

from namesakes.errors import Rejected, Skipped
from namesakes.intake import bodies, limits
from namesakes.intake.dates import parse_time
from namesakes.intake.mapping import Mapping, find, mapping_for
from namesakes.intake.message import Message, clean, decode, strings, value_at, values_at
from namesakes.intake.urls import url_key
from namesakes.records import Page, Record

GONE = (404, 410)
FAILED = 0  # the status of a fetch that got no answer

_REDIRECTS = (301, 302, 303, 307, 308)
_UNSET = ("", "none", "null", "nan", "nat", "n/a")  # news-please writes str(None), and pandas NaN
_STATUS = re.compile(r"(-?\d{1,4})(?:\.0+)?(?:\s.*)?")
_BODY_KEY = re.compile(
    r"(?:^|\.|^column )(?:(?:raw|page|main|full|article|clean(?:ed)?|plain|response|http_?response)[_ -]?)?"
    r"(?:body|contents?|html|text|markdown|article|paragraphs)(?:[_ -]?(?:text|html|content|b(?:ase)?64))?$",
    re.IGNORECASE,
)
_WARC_KEY = re.compile(r"warc[_-]?(?:file_?name|offset|path)", re.IGNORECASE)
_PROSE = 200  # characters, from which a field of unknown meaning may be the body


def read_pages(record: Record, mapping: Mapping) -> list[Page]:
    """The record's pages, of any status: one, or all that a wrapper holds. Raises Rejected or Skipped."""
    if record.fault:
        raise record.fault
    message = decode(record.data)
    mapping = mapping_for(message, mapping)
    wrapped = next((found for path in mapping.pages if (found := find(message, path)) is not None), None)
    if wrapped is None:
        return [_read_page(message, mapping, record.stamp)]
    if not wrapped:
        raise Skipped("no pages in the message")
    pages = []
    for number, item in enumerate(wrapped if isinstance(wrapped, list) else [wrapped], 1):
        try:
            if not isinstance(item, dict):
                raise Rejected("not a JSON object", "a page is an object")
            pages.append(_read_page(item, mapping, record.stamp, message))
        except Rejected as error:
            raise Rejected(error.reason, f"page {number}: {error.detail}") from None
    return pages


def skip_reason(page: Page) -> str | None:
    """Why the page holds nothing to file, if so. A page that is merely empty is filed."""
    if page.status in GONE:
        return "page gone"
    if page.status == FAILED:
        return "failed fetch"
    if page.status is not None and not 200 <= page.status < 300:
        return "error status" if page.status >= 400 else "redirect"
    if page.html is not None and bodies.is_binary(page.html, page.content_type):
        return "not a text page"
    return None


def _read_page(message: Message, mapping: Mapping, stamp: datetime, wrapper: Message | None = None) -> Page:
    fields = message if wrapper is None else message | {"wrapper": wrapper}
    url = value_at(fields, mapping.url)
    if not url:
        raise Rejected("no URL", f"expected in `{'` or `'.join(mapping.url)}`; --format maps other fields")
    title, snippet = (" ".join(values_at(fields, paths)) for paths in (mapping.title, mapping.snippet))
    html, text, content_type = _read_body(fields, mapping)
    status = _read_status(fields, mapping)
    if html is None and not text:
        _refuse_unread_body(message, mapping, bool(title or snippet))
        html = b""  # so that a PDF is known by its header alone
    if html is not None and bodies.is_binary(html, content_type):
        if title or snippet:
            html = content_type = None
    elif not html:
        html = None
    time = value_at(fields, mapping.fetched_at)
    return Page(
        url=url,
        url_key=url_key(url),
        fetched_at=stamp if time.lower() in _UNSET else parse_time(time),
        names=_read_names(fields, mapping),
        title=title,
        snippet=snippet,
        html=html,
        text=text,
        status=status,
        content_type=content_type,
    )


def _read_names(message: Message, mapping: Mapping) -> tuple[str, ...]:
    sent = values_at(message, mapping.name)
    if any(sum(" " in line.strip() for line in name[:1000].splitlines()) > 1 for name in sent):
        raise Rejected("bad field", "a name has several lines; give each name a row, or send a list")
    names = tuple(dict.fromkeys(" ".join(name.split()) for name in sent))
    if len(names) > limits.NAMES:
        raise Rejected("too many names", f"{len(names):,} is over the limit of {limits.NAMES:,}")
    return names


def _read_status(message: Message, mapping: Mapping) -> int | None:
    text = value_at(message, mapping.status)
    status = None
    if text.lower() not in _UNSET:
        if not (match := _STATUS.fullmatch(text)):
            raise Rejected("bad field", f"{text[:60]!r} is not an HTTP status")
        status = int(match[1]) if int(match[1]) >= 100 else FAILED
    success = value_at(message, mapping.success).lower()
    if success == "false" and (status or 0) < 400:
        return FAILED
    # Crawl4AI sends the page that a redirect led to under the redirect's status.
    return None if success == "true" and status in _REDIRECTS else status


def _read_body(message: Message, mapping: Mapping) -> tuple[str | bytes | None, str, str | None]:
    """The richest form of the body, as (HTML, text, content type)."""
    content_type = value_at(message, mapping.content_type)[:200] or None
    html: str | bytes = _read_text(message, mapping.html)
    if not html and (encoded := value_at(message, mapping.html_base64)):
        html = _decode_base64(encoded)
        if encoding := value_at(message, mapping.encoding):
            content_type = f"{(content_type or 'text/html').partition(';')[0]}; charset={encoding[:40]}"
    if html and not bodies.is_binary(html, content_type):
        return html, "", content_type
    # Beside a PDF, or under a PDF's type, these hold the text that the crawler took from it.
    if text := _read_text(message, mapping.text):
        if bodies.is_document(text) or bodies.is_binary(text):
            return text, "", content_type if bodies.is_binary(text) else None
        return None, text, content_type
    if markdown := _read_text(message, mapping.markdown):
        return None, markdown, "text/markdown"
    return html or None, "", content_type


def _read_text(message: Message, paths: tuple[str, ...]) -> str:
    text = "\n\n".join(values_at(message, paths))
    if len(text) > limits.BODY_BYTES:
        raise limits.too_large("the body", limits.BODY_BYTES)
    if text and bodies.is_encoded(text):
        raise Rejected(
            "encoded body",
            "the body is base64 or Python bytes, not text; map base64 to `html_base64`, "
            "as --format scrapy-cluster-base64 does",
        )
    return text


def _decode_base64(encoded: str) -> bytes:
    try:
        body = pybase64.b64decode(encoded, validate=True)
    except ValueError:
        try:  # wrapped in lines, unpadded or URL-safe
            letters = "".join(encoded.split()).rstrip("=")
            body = pybase64.b64decode(letters + "=" * (-len(letters) % 4), b"-_", validate=True)
        except ValueError:
            raise Rejected("bad base64", f"the body begins {encoded[:40]!r}") from None
    if len(body) > limits.BODY_BYTES:
        raise limits.too_large("the body", limits.BODY_BYTES)
    return body


def _refuse_unread_body(message: Message, mapping: Mapping, has_summary: bool) -> None:
    """A page with no body is filed, so make sure that it has none."""
    known = {path.lower() for path in (*mapping.url, *mapping.name, *mapping.title, *mapping.snippet)}
    for path, text in strings(message):
        if path.lower() in known or not clean(text).strip():
            continue
        if _WARC_KEY.search(path) or ".warc" in text[-12:]:
            raise Rejected("WARC pointer", "the message only points into a WARC file; read that file instead")
        is_prose = len(text) >= _PROSE and " " in text and not has_summary and "error" not in path.lower()
        is_named = _BODY_KEY.search(path) and (path.count(".") < 1 or not has_summary)
        if (
            is_named
            or is_prose
            or bodies.is_document(text)
            or (len(text) >= _PROSE and bodies.is_encoded(text))
        ):
            raise Rejected(
                "unread body", f"the field {path[:80]!r} looks like the body; map it with --format"
            )
