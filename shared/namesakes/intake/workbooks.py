"""The sheets of a spreadsheet, as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from namesakes.errors import NamesakesError
from namesakes.intake import limits
from namesakes.intake.message import clean

_CELL = re.compile(rb"""c\s[^<>]{0,200}?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""")


def read_sheets(path: Path, data: bytes) -> list[Callable[[], Iterator[tuple[int, list[str]]]]]:
    """For each visible sheet, a function that goes through its numbered rows."""
    try:
        if data.startswith(b"PK"):
            _check_size(path, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return [partial(_rows, book.get_sheet_by_name(name, load_merged_cells=False)) for name in names]
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise NamesakesError(f"Cannot read {path} as a workbook: {error}.") from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.TABLE_BYTES:
        raise NamesakesError(f"Cannot read {path}: {limits.too_large('it', limits.TABLE_BYTES).detail}.")
    # Calamine lays out the whole rectangle, so one stray cell in a far corner would take all memory.
    cells = 0
    for name in archive.namelist():
        if "worksheets/" in name:
            columns, height = {b"A"}, 0
            for cell in _CELL.finditer(archive.read(name)):
                columns.add(cell[1])
                height = max(height, int(cell[2]))
            last = max(columns, key=lambda letters: (len(letters), letters))
            cells += height * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if cells > limits.TABLE_CELLS:
        raise NamesakesError(
            f"{path} spans more than the limit of {limits.TABLE_CELLS:,} cells. Clear the stray ones."
        )


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is not None:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            yield number, [] if cells.count("") == len(cells) else [_shown(cell) for cell in cells]


def _shown(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else clean(str(cell))
