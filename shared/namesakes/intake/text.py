"""The text that a reader sees on a page."""

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from namesakes.records import Page, PageText


def page_text(page: Page) -> PageText:
    body = page.text
    if page.html:
        html = page.html if isinstance(page.html, str) else html_to_unicode(page.content_type, page.html)[1]
        tree = LexborHTMLParser(html)
        tree.strip_tags(["script", "style", "title"])
        body = tree.text(separator=" ")
    return PageText(page.title, page.snippet, "", " ".join(body.split()))
