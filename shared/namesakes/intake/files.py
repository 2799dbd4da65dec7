"""Files and folders, read into records. A reader is imported only when a file needs it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from pathlib import Path
from typing import IO, NoReturn

from namesakes.errors import NamesakesError, Rejected
from namesakes.intake.json_files import read_json
from namesakes.intake.streams import STDIN, Entry, open_stream, suffix, unheeded
from namesakes.intake.tables import TABLES
from namesakes.records import Origin, Record

_JSON = (".json", ".jsonl", ".ndjson", ".jl", ".jsonlines")
_MARKUP = (".html", ".htm", ".xhtml", ".md", ".js", ".css")
_JSON_START = re.compile(rb'\A(?:\xef\xbb\xbf)?\s*\[?\s*\{\s*"|\A[^\n<]*\n\{"')
_ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar", ".wacz", ".parquet", ".mht", ".mhtml")


def total_size(paths: Sequence[Path]) -> int | None:
    """The bytes that `read_files` will report to `advance`, unless a pipe is among the paths."""
    files = _files(paths)
    known = all(file != STDIN and file.is_file() for file in files)
    return sum(file.stat().st_size for file in files) if known else None


def read_files(
    paths: Sequence[Path], stamp: datetime, advance: Callable[[int], None] = unheeded
) -> Iterator[Record]:
    """Every record of the files and folders, where `-` is standard input. Each record's data is JSON."""
    return (record for file in _files(paths) for record in _records(file, stamp, advance))


def _files(paths: Sequence[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        try:
            if path != STDIN:
                path.stat()
        except OSError as error:
            _unreadable(error)
        if path != STDIN and not os.access(path, os.R_OK):
            raise NamesakesError(f"Cannot read {path}: permission denied.")
        files += _walk(path) if path != STDIN and path.is_dir() else [path]
    return files


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top, onerror=_unreadable):
        # A browser saves the images and frames of x.html in x_files.
        assets = {f"{Path(name).stem}_files" for name in names}
        folders[:] = sorted(name for name in folders if name not in assets and not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def _unreadable(error: OSError) -> NoReturn:
    raise NamesakesError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _records(path: Path, stamp: datetime, advance: Callable[[int], None]) -> Iterator[Record]:
    source = "-" if path == STDIN else os.fsencode(path.absolute()).decode(errors="replace")
    position, edition = 0, ""
    try:
        with open_stream(path, advance) as (head, stream):
            for position, data, fault in _entries(path, head, stream):
                edition = edition or blake2b(data, digest_size=6).hexdigest()
                yield Record(Origin(source, position, edition), data, stamp, fault)
    except (Rejected, NamesakesError) as error:  # one file must not cost the records of the others
        fault = error if isinstance(error, Rejected) else Rejected("unreadable file", str(error))
        yield Record(Origin(source, position + 1, edition), b"", stamp, fault)


def _entries(path: Path, head: bytes, stream: IO[bytes]) -> Iterator[Entry]:
    extension = suffix(path)
    if head.startswith(b"WARC/"):
        from namesakes.intake.warc import read_warc

        return read_warc(stream)
    if extension in TABLES:
        from namesakes.intake.results import read_results

        return read_results(path)
    if extension in _ARCHIVES:
        raise Rejected("unknown format", f"{extension} files are not read; unpack or convert this one first")
    is_piped = path == STDIN or not path.is_file()
    if is_piped or extension in _JSON or (extension not in _MARKUP and _JSON_START.match(head)):
        return read_json(head, stream)
    from namesakes.intake.saved import read_saved

    return read_saved(path, stream)
