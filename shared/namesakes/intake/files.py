"""Files and folders, read into records."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from pathlib import Path

from namesakes.errors import NamesakesError
from namesakes.intake.streams import STDIN, open_stream, unheeded
from namesakes.records import Origin, Record


def total_size(paths: Sequence[Path]) -> int | None:
    return sum(path.stat().st_size for path in paths) if all(path.is_file() for path in paths) else None


def read_files(
    paths: Sequence[Path], stamp: datetime, advance: Callable[[int], None] = unheeded
) -> Iterator[Record]:
    for path in paths:
        if path != STDIN and not path.exists():
            raise NamesakesError(f"There is no file {path}.")
    for path in paths:
        edition = ""
        with open_stream(path, advance) as (_, stream):
            for number, line in enumerate(stream, 1):
                if line := line.strip():
                    edition = edition or blake2b(line, digest_size=6).hexdigest()
                    yield Record(Origin(str(path), number, edition), line, stamp)
