"""A user's own concepts, from a text file, a CSV or a workbook."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from namesakes.concepts.building import Title
from namesakes.intake.tables import read_table

_ROLE = re.compile(  # matched against a heading's letters
    "(?P<term>(term|title|concept|name|phrase|entry)s?)"
    "|(?P<aliases>alias(es)?|synonyms?|variants?|abbreviations?|akas?|alsoknownas|othernames?)"
    "|(?P<target>redirects?to|sameas)"
)


def read_glossary(path: Path) -> Iterator[Title]:
    """A column of terms, with or without a heading. Under headings, also aliases and redirects."""
    titles = list(_read(path))
    if not titles:
        raise ValueError("it holds no titles")
    yield from titles
    yield from map(Title, {title.redirect_to for title in titles} - {title.title for title in titles})


def _read(path: Path) -> Iterator[Title]:
    rows = read_table(path, _is_header)
    number, header = next(rows, (0, []))
    roles = list(map(_role, header))
    if not _is_header(header):
        rows, roles = chain([(number, header)] if header else [], rows), []
    elif roles.count("term") > 1:
        raise ValueError(f"several headings in row {number} could be the term; rename all but one")
    for number, cells in rows:
        filled = [cell for cell in cells if cell.strip()]
        if roles and cells == header:
            continue
        if len(roles) == 1 or (not roles and len(filled) < 2):
            yield Title(" ".join(filled))  # "Washington, D.C." typed without quotes
        elif not roles:
            raise ValueError(f'row {number} has several columns, so add a header such as "term,aliases"')
        elif any(map(str.strip, cells[len(roles) :])):
            raise ValueError(
                f"row {number} has more cells than headings; put quotes around a cell with commas"
            )
        else:
            yield from _titles(number, list(zip(roles, map(str.strip, cells), strict=False)))


def _titles(number: int, cells: list[tuple[str | None, str]]) -> Iterator[Title]:
    term, target, aliases = (
        ";".join(cell for role, cell in cells if role == wanted and cell)
        for wanted in ("term", "target", "aliases")
    )
    if not term and (target or aliases):
        raise ValueError(f"row {number} has no term")
    yield Title(term, target)
    yield from (Title(alias, term) for alias in re.split("[;|,\n]", aliases))


def _role(heading: str) -> str | None:
    match = _ROLE.fullmatch(re.sub("[^a-z]", "", heading[:100].lower()))
    return match and match.lastgroup


def _is_header(cells: list[str]) -> bool:
    return "term" in map(_role, cells)
