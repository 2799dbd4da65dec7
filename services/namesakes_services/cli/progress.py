"""Read files with a progress bar."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from namesakes.intake.files import read_files, total_size
from namesakes.records import Record


def records_of(files: Sequence[Path]) -> Iterator[Record]:
    """The files' records under one stamp, which is in whole milliseconds as Kafka's are."""
    now = datetime.now(UTC)
    stamp = now.replace(microsecond=now.microsecond // 1000 * 1000)
    if not sys.stderr.isatty():
        yield from read_files(files, stamp)
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading", total=total_size(files))
        yield from read_files(files, stamp, partial(progress.advance, task))


def files_or_topic(files: Sequence[Path] | None, kafka: str | None) -> Iterator[Record]:
    """With no files, all that the input topic holds now. No offset is committed."""
    if files:
        return records_of(files)

    from namesakes_services.kafka.reading import read_topic
    from namesakes_services.kafka.settings import KafkaSettings

    return read_topic(KafkaSettings.load(kafka=kafka))


def tracked(items: Sequence[str]) -> Iterable[str]:
    from rich.console import Console
    from rich.progress import track

    return track(items, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
