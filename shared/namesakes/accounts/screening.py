"""Keep what was erased, or is past the retention period, out of the pipeline and out of the rejects."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from namesakes.accounts.outcomes import Outcome, StageName
from namesakes.errors import Rejected
from namesakes.intake import message
from namesakes.intake.dates import parse_time
from namesakes.intake.mapping import load_mapping, mapping_for
from namesakes.intake.urls import url_key
from namesakes.messages import Envelope, Extracted, decode
from namesakes.names.name import parse_name
from namesakes.records import Record
from namesakes.store.database import Database
from namesakes.store.refusals import ANY, any_refusals, load_refusals, refusals_for

_QUOTED_URL = re.compile(rb'(?<!\\)"https?:(?:[^"\\\s]|\\[/u]){3,8000}+"', re.IGNORECASE)
_MOST = 1_000  # URLs, and names, read from one record


class Subject(NamedTuple):
    """What can be told of a record that does not pass."""

    url_keys: list[bytes]
    name_keys: list[str]
    fetched_at: datetime


def screen(
    db: Database, messages: list[Extracted], outcomes: list[Outcome]
) -> tuple[list[Extracted], list[Outcome]]:
    """Drop the refused messages. A record that is left with none, or a refused reject, counts as skipped."""
    with db.read() as connection:
        if not any_refusals(connection):
            return messages, outcomes
        refusals = refusals_for(connection, [each.filing for each in messages])
        rejects = [outcome.reject for outcome in outcomes if outcome.reject]
        reasons = refused(connection, [(reject.stage, reject.record) for reject in rejects])
    skipped = {
        reject.record.origin: reason for reject, reason in zip(rejects, reasons, strict=True) if reason
    }
    kept = []
    for each in messages:
        if reason := refusals.of(each.filing):
            skipped[each.filing.origin] = reason
        else:
            kept.append(each)
    for each in kept:
        skipped.pop(each.filing.origin, None)
    return kept, [
        outcome._replace(skipped=skipped[outcome.origin], reject=None)
        if outcome.origin in skipped
        else outcome
        for outcome in outcomes
    ]


def refused(connection: Connection, records: Sequence[tuple[StageName, Record]]) -> list[str | None]:
    """For each rejected record, the reason why it may not be kept, if there is one."""
    if not records or not any_refusals(connection):
        return [None] * len(records)
    subjects = [
        _of_input(record) if stage == "extractor" else _of_message(record) for stage, record in records
    ]
    refusals = load_refusals(
        connection,
        [key for s in subjects for key in s.url_keys],
        [key for s in subjects for key in s.name_keys],
    )

    def reason(subject: Subject) -> str | None:
        urls, fetched_at = subject.url_keys or [ANY], subject.fetched_at
        names: Sequence[str | None] = subject.name_keys or (None,)
        each = (refusals.reason(url, name, fetched_at) for url in urls for name in names)
        return next(filter(None, each), None)

    return list(map(reason, subjects))


def _of_message(record: Record) -> Subject:
    try:
        filing = decode(record.data, Envelope).filing
    except msgspec.MsgspecError:
        return _of_input(record)
    return Subject([filing.url_key], [filing.name_key], filing.version.fetched_at)


def _of_input(record: Record) -> Subject:
    """Each field is read by itself, as any may be at fault. With no URL field, any URL in quotes counts."""
    urls, names, fetched_at = [], [], record.stamp
    with suppress(Rejected):
        fields = message.decode(record.data)
        mapping = mapping_for(fields, load_mapping(None))
        with suppress(Rejected):
            urls = message.values_at(fields, mapping.url)
        with suppress(Rejected):
            names = message.values_at(fields, mapping.name)
        if time := message.value_at(fields, mapping.fetched_at):
            fetched_at = parse_time(time)
    for quoted in () if urls else _QUOTED_URL.findall(record.data)[:_MOST]:
        with suppress(ValueError):
            urls.append(msgspec.json.decode(quoted, type=str))
    subject = Subject([], [], fetched_at)
    for url in urls[:_MOST]:
        with suppress(Rejected):
            subject.url_keys.append(url_key(url.strip()))
    for name in names[:_MOST]:
        with suppress(Rejected):
            subject.name_keys.append(parse_name(name).key)
    return subject
