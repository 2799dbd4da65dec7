"""Tables and lists, as spreadsheets save them and people type them."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from namesakes.errors import NamesakesError, Rejected
from namesakes.intake import bodies, limits
from namesakes.intake.charsets import text_source
from namesakes.intake.message import clean
from namesakes.intake.streams import open_stream

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]


TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")

_TOP = 30  # the rows among which a header is sought
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SEPARATOR_HINT = re.compile(r'"?sep=([^\r\n"])"?[\r\n]', re.IGNORECASE)
_ONE_COLUMN = "\x1f"  # a separator that is in no file


def text_lines(path: Path) -> Iterator[str]:
    """Every line of a text file, blank ones too, without its ending."""
    return (line[0].rstrip("\r\n") for line in _LINE.finditer(_text(path, _read(path))))


def read_table(path: Path, is_header: IsHeader) -> Iterator[Row]:
    """The numbers and trimmed cells of the rows that hold something, from the header on.

    With no header near the top, every row is given. Later sheets that have the same header continue the
    first, in their row numbers too. A file that cannot be read raises NamesakesError.
    """
    data = _read(path)
    if data.startswith(_WORKBOOK_SIGNATURES):
        from namesakes.intake.workbooks import read_sheets

        sheets = read_sheets(path, data)
    else:
        text = _text(path, data)
        sheets = [lambda: _csv_rows(path, text, _separator(path, text, is_header))]
    del data
    headed = [(sheet, row) for sheet in sheets if (row := _header(sheet(), is_header))]
    if len({tuple(cell.lower() for cell in cells if cell) for _, (_, cells) in headed}) > 1:
        raise NamesakesError(f"{path} has sheets with different columns. Save each as a file of its own.")
    if not headed:
        yield from next((_filled(sheet()) for sheet in sheets if any(_filled(sheet()))), ())
        return
    yield headed[0][1]
    first, before, number = headed[0][1][1], 0, 0
    for sheet, (start, header) in headed:
        shift = _indent(first) - _indent(header)
        for number, cells in _filled(sheet()):
            if number > start and cells != header:  # files that were joined repeat it
                yield before + number, [""] * shift + cells[max(-shift, 0) :]
        before += number


def _read(path: Path) -> bytes:
    try:
        with open_stream(path) as (_, stream):
            whole = io.BytesIO()
            while whole.tell() <= limits.TABLE_BYTES and (chunk := stream.read(limits.MB)):
                whole.write(chunk)
        if whole.tell() > limits.TABLE_BYTES:
            raise limits.too_large("the file", limits.TABLE_BYTES)
    except Rejected as error:
        raise NamesakesError(f"Cannot read {path}: {error.detail}.") from None
    return whole.getvalue()


def _text(path: Path, data: bytes) -> str:
    text = text_source(data).text
    if bodies.is_binary(data) or text.count("\0", 0, 100) > len(text[:100]) // 4:
        raise NamesakesError(f"{path} is not text, or is UTF-16 with no byte order mark. Save it as UTF-8.")
    return clean(text).replace("\ufeff", "").removesuffix("\x1a")


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    for number, cells in rows:
        trimmed = [cell.strip() for cell in cells]
        if any(trimmed):
            yield number, trimmed


def _indent(cells: list[str]) -> int:
    return next(index for index, cell in enumerate(cells) if cell)


def _header(rows: Iterator[Row], is_header: IsHeader) -> Row | None:
    return next((row for row in islice(_filled(rows), _TOP) if is_header(row[1])), None)


def _separator(path: Path, text: str, is_header: IsHeader) -> str:
    """The separator that gives the widest header. With no header, the one that most rows have."""
    if hint := _SEPARATOR_HINT.match(text):
        return hint[1]
    tops: dict[str, list[Row]] = {}
    for separator in (_ONE_COLUMN, "\t", ";", ",", "|"):
        tops[separator] = []
        try:
            tops[separator] += islice(_filled(_csv_rows(path, text, separator)), _TOP)
        except NamesakesError:
            continue  # under the right separator, it is raised again when the rows are read
    widths = {mark: len(row[1]) for mark, top in tops.items() if (row := _header(iter(top), is_header))}
    if widths:
        return max(widths, key=widths.__getitem__)
    if not re.search(r",[^ ]", text[: 1 << 16]):  # `Smith, John` is one cell
        del tops[","]
    split = {mark: sum(len(cells) > 1 for _, cells in top) / (len(top) or 1) for mark, top in tops.items()}
    return max(split, key=lambda mark: split[mark] if mark in "\t," or split[mark] > 0.5 else 0)


def _csv_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(limits.TABLE_BYTES)
    line = ""

    def lines() -> Iterator[str]:
        nonlocal line
        for index, match in enumerate(_LINE.finditer(text)):
            line = match[0]
            yield "" if index == 0 and _SEPARATOR_HINT.match(line) else line

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    for number in range(1, len(text) + 1):
        start = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            # `"Big" Jim` is harmless, but a quote that is left open would swallow the rows after it.
            if reader.line_num > start or line.count('"') % 2:
                raise NamesakesError(f"{path}, line {start}: a quotation mark is not closed.") from None
            yield number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))
