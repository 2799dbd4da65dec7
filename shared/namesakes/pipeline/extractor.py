"""The first stage: a crawler's records in, and a message for each page and name out."""

from collections.abc import Sequence

from namesakes.accounts.outcomes import Outcome, Reject, isolate, record_id
from namesakes.errors import Skipped
from namesakes.extract.filings import TEXT_BYTES, make_document, make_filing
from namesakes.extract.naming import Naming
from namesakes.extract.units import find_units
from namesakes.intake.mapping import Mapping
from namesakes.intake.pages import GONE, read_pages, skip_reason
from namesakes.intake.text import page_text
from namesakes.messages import Extracted
from namesakes.methods.recipe import Recipe
from namesakes.records import Origin, Page, Record

NOBODY = "names nobody"
_PAGE_BYTES = 20_000_000  # of text under all of a page's names together, which a long roster shares out


def extract(
    records: Sequence[Record], mapping: Mapping, naming: Naming, recipe: Recipe
) -> tuple[list[Extracted], list[Outcome]]:
    messages: list[Extracted] = []
    outcomes = []
    for record in records:
        done, failed = isolate(lambda one: [_extract(one[0], mapping, naming, recipe)], [record])
        for filed, outcome in done:
            messages += filed
            outcomes.append(outcome)
        for _, fault in failed:
            reject = Reject("extractor", record, fault)
            outcomes.append(Outcome(record.origin, record_id("extractor", record), reject=reject))
    return messages, outcomes


def _extract(
    record: Record, mapping: Mapping, naming: Naming, recipe: Recipe
) -> tuple[list[Extracted], Outcome]:
    outcome = Outcome(record.origin, record_id("extractor", record))
    try:
        pages = read_pages(record, mapping)
    except Skipped as skip:
        return [], outcome._replace(skipped=skip.reason)
    reasons = [skip_reason(page) for page in pages]
    sound = [page for page, reason in zip(pages, reasons, strict=True) if not reason]
    filed = [message for page in sound for message in _file(record.origin, page, naming, recipe)]
    return filed, outcome._replace(
        skipped=None if filed else next(filter(None, reasons), NOBODY),
        gone=[(page.url_key, page.fetched_at) for page in pages if page.status in GONE],
        fetched_at=min((page.fetched_at for page in pages), default=None),
    )


def _file(origin: Origin, page: Page, naming: Naming, recipe: Recipe) -> list[Extracted]:
    if naming.rules_out(page):
        return []
    text = page_text(page)
    names = naming.names_of(page, text)
    messages = []
    for watched in names:
        budget = min(TEXT_BYTES, _PAGE_BYTES // len(names))
        document = make_document(page.url, text, watched.name, watched.aliases, budget)
        filing = make_filing(origin, page, watched.name, document)
        messages.append(Extracted(filing, recipe.fingerprint, find_units(document, recipe)))
    return messages
