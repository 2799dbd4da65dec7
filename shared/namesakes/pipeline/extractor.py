"""The first stage: a crawler's records in, and a message for each page and name out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from namesakes.accounts.outcomes import Outcome, Reject, isolate, record_id
from namesakes.batching import batches
from namesakes.errors import Rejected, Skipped
from namesakes.extract.document import Document
from namesakes.extract.filings import TEXT_BYTES, make_document, make_filing
from namesakes.extract.naming import Naming
from namesakes.extract.units import find_units
from namesakes.intake.mapping import Mapping
from namesakes.intake.pages import GONE, read_pages, skip_reason
from namesakes.intake.text import page_text
from namesakes.messages import Extracted, Filing
from namesakes.methods.recipe import Recipe
from namesakes.records import Origin, Page, Record

NOBODY = "names nobody"
_PAGE_BYTES = 10_000_000  # of text under all of a page's names together, which a long roster shares out
_CHARACTERS, _RECORDS = 4_000_000, 1_000  # in a part
_UNITS = 4_000  # characters' worth of memory that a message takes beside its text


class Draft(NamedTuple):
    """All of a record's work that no method has a say in."""

    record: Record
    outcome: Outcome
    filed: Sequence[tuple[Filing, Document]] = ()

    def size(self) -> int:
        return sum(_UNITS + len(document.text) for _, document in self.filed)


def extract(
    records: Iterable[Record], mapping: Mapping, naming: Naming, recipe: Recipe
) -> Iterator[tuple[list[Extracted], list[Outcome]]]:
    """In parts of bounded size, as one roster may make thousands of messages."""
    drafts = (draft(record, mapping, naming) for record in records)
    for part in batches(drafts, Draft.size, _CHARACTERS, _RECORDS):
        messages, failed = isolate(partial(_finish, recipe=recipe), part)
        rejected = {each.outcome.id: _rejected(each.record, fault) for each, fault in failed}
        outcomes = [rejected.get(each.outcome.id, each.outcome) for each in part]
        part.clear()  # its texts are the bulk of a roster's memory
        yield messages, outcomes


def draft(record: Record, mapping: Mapping, naming: Naming) -> Draft:
    done, failed = isolate(lambda one: [_draft(one[0], mapping, naming)], [record])
    return done[0] if done else Draft(record, _rejected(*failed[0]))


def _draft(record: Record, mapping: Mapping, naming: Naming) -> Draft:
    origin, id_ = record.origin, record_id("extractor", record)
    try:
        pages = read_pages(record, mapping)
    except Skipped as skip:
        return Draft(record, Outcome(origin, id_, record.stamp, skip.reason))
    reasons = [skip_reason(page) for page in pages]
    sound = [page for page, reason in zip(pages, reasons, strict=True) if not reason]
    filed = [each for page in sound for each in _file(origin, page, naming)]
    outcome = Outcome(
        origin,
        id_,
        record.stamp,
        skipped=None if filed else next(filter(None, reasons), NOBODY),
        gone=[(page.url_key, page.fetched_at) for page in pages if page.status in GONE],
        fetched_at=min((page.fetched_at for page in pages), default=None),
    )
    return Draft(record, outcome, filed)


def _file(origin: Origin, page: Page, naming: Naming) -> Iterator[tuple[Filing, Document]]:
    if naming.rules_out(page):
        return
    text = page_text(page)
    names = naming.names_of(page, text)
    for watched in names:
        budget = min(TEXT_BYTES, _PAGE_BYTES // len(names))
        document = make_document(page.url, text, watched.name, watched.aliases, budget)
        yield make_filing(origin, page, watched.name, document), document


def _finish(drafts: Sequence[Draft], recipe: Recipe) -> list[Extracted]:
    filed = [each for draft in drafts for each in draft.filed]
    found = find_units([document for _, document in filed], recipe)
    return [Extracted(f, recipe.fingerprint, units) for (f, _), units in zip(filed, found, strict=True)]


def _rejected(record: Record, fault: Rejected) -> Outcome:
    return Outcome(
        record.origin, record_id("extractor", record), record.stamp, reject=Reject("extractor", record, fault)
    )
