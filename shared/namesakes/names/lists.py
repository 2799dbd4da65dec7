"""Read a watchlist from a text file, a CSV or a workbook."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from namesakes.errors import NamesakesError, Rejected
from namesakes.intake.tables import TABLES, read_table, text_lines
from namesakes.names.folding import fold
from namesakes.names.lexicon import common_given_names, given_names, ordinary_words
from namesakes.names.name import PLACEHOLDERS, Name, parse_name
from namesakes.names.watchlist import Watched

MAX_NAMES = 500_000
MAX_ALIASES = 200
MAX_ID_LENGTH = 200

_HEADINGS = {  # matched against a heading's letters, folded
    "name": "(full|person|customer|client|subject|entity|primary|display)?names?|person|people|individual",
    "given": "(first|given|fore|christian)names?|first|given|fname|vorname|prenom",
    "middle": "middle(names?|initials?)?",
    "family": "(last|family|sur)names?|last|family|lname|nachname|nom",
    "suffix": "(name)?suffix",
    "id": "(external|own|customer|client|person|entity|subject|record|case|unique)?(id|identifier)"
    "|ref|reference|uid|(customer|client|case|reference)(no|number|ref)",
    "aliases": "alias(es|names?)?|akas?|alsoknownas|(other|alternat(iv)?e|alt)names?",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _HEADINGS.items()))
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")  # as a data frame with a gap in the column exports it
_ADVICE = 'add a header row with a column "name", or with "given name" and "family name"'

Rows = Iterator[tuple[int, list[str]]]
Columns = dict[str, list[int]]


def read_watchlist(path: Path) -> Iterator[Watched]:
    """The list's rows in order. A faulty row raises NamesakesError, so read them all before storing any."""
    count = number = 0
    try:
        rows = read_table(path, _is_header) if _is_table(path) else _lines(path)
        number, header = next(rows, (0, []))
        if _is_header(header):
            columns, width = _columns(header), len(header)
        else:
            _check_headless(header)
            columns, width, rows = {"name": [0]}, 0, chain([(number, header)] if header else [], rows)
        for number, cells in rows:  # noqa: B007 - the error names the row
            if width and cells == header:
                continue
            if (count := count + 1) > MAX_NAMES:
                raise Rejected("too many names", f"the limit is {MAX_NAMES:,}")
            yield _watched(_fitted(cells, width), columns)
    except Rejected as fault:
        raise NamesakesError(f"{path}, row {number}: {fault}" if number else f"{path}: {fault}") from None
    if not count:
        raise NamesakesError(f"{path} holds no names.")


def _is_table(path: Path) -> bool:
    """Excel also saves tables as .txt, so the top of a text file has a say."""
    if any(suffix.lower() in TABLES for suffix in path.suffixes):
        return True
    top = (re.split("[,;\t]", line.strip()) for line in islice(text_lines(path), 10))
    return any(_is_header(cells) for cells in top)


def _lines(path: Path) -> Rows:
    for number, line in enumerate(text_lines(path), 1):
        if (line := line.strip()) and not line.startswith("#"):
            yield number, line.split("\t")


def _role(heading: str) -> str | None:
    match = _ROLE.fullmatch(re.sub("[^a-z]", "", fold(heading[:100]).replace("(s)", "")))
    return match and match.lastgroup


def _is_header(cells: list[str]) -> bool:
    if any(cell.strip().lower() in common_given_names() for cell in cells):  # "Person, Charles"
        return False
    roles = set(map(_role, cells))
    return "name" in roles or {"given", "family"} <= roles


def _columns(header: list[str]) -> Columns:
    columns: Columns = defaultdict(list)
    for at, heading in enumerate(header):
        if role := _role(heading):
            columns[role].append(at)
    if "given" in columns and "family" not in columns and _is_bare_name(header, columns):
        columns["family"] = columns.pop("name")  # "Vorname, Name"
    elif "family" in columns and "given" not in columns and _is_bare_name(header, columns):
        columns["given"] = columns.pop("name")  # "Name, Surname"
    for role, places in columns.items():
        if len(places) > 1 and role != "aliases":
            headings = " and ".join(repr(header[at]) for at in places)
            raise Rejected("ambiguous header", f"{headings} mean the same here; rename all but one")
    return columns


def _is_bare_name(header: list[str], columns: Columns) -> bool:
    return [header[at].strip().lower() for at in columns["name"]] == ["name"]


def _check_headless(cells: list[str]) -> None:
    """A heading or title that is not understood must not be watched as a name."""
    words = re.findall(r"[^\W\d_]+", fold(" ".join(cells)))
    if words and all(word in ordinary_words() or word == "watchlist" for word in words):
        raise Rejected("unknown heading", f"{cells[0]!r} does not look like a name; {_ADVICE}")


def _fitted(cells: list[str], width: int) -> list[str]:
    """The cells of a row under a header of `width` columns, or under none."""
    filled = [cell for cell in cells if cell.strip()]
    if width == 1:
        return [", ".join(filled)]  # "Smith, John" typed without quotes
    if not width:
        if len(filled) > 1:
            raise Rejected("several columns and no header", _ADVICE)
        return filled
    if any(map(str.strip, cells[width:])):
        raise Rejected("more cells than headings", 'put quotes around a name such as "Smith, John"')
    return cells


def _watched(cells: list[str], columns: Columns) -> Watched:
    def values(role: str) -> list[str]:
        return [cell for at in columns.get(role, ()) if at < len(cells) and (cell := cells[at].strip())]

    forenames = " ".join(values("given") + values("middle"))
    parted = ", ".join(filter(None, (*values("family"), forenames, *values("suffix"))))
    whole = "".join(values("name"))
    if not (text := parted if forenames and values("family") else whole or parted):
        raise Rejected("no name", "fill in the name or delete the row")
    if re.search("[\t\r\n]", text):
        raise Rejected("several lines in a name", "give each name a row, or put the others among the aliases")
    external_id = _WHOLE_NUMBER.sub(r"\1", "".join(values("id")))
    if len(external_id) > MAX_ID_LENGTH or not external_id.isprintable():
        raise Rejected("faulty ID", f"an ID is one line of at most {MAX_ID_LENGTH} characters")
    aliases = [alias for cell in values("aliases") for alias in _aliases(cell)]
    if len(aliases) > MAX_ALIASES:
        raise Rejected("too many aliases", f"the limit is {MAX_ALIASES}")
    return Watched(parse_name(text), external_id, tuple(dict.fromkeys(aliases)))


def _aliases(cell: str) -> Iterator[Name]:
    for entry in re.split("[;|\n]", cell):
        pieces = [piece.split() for piece in entry.split(",")]
        # "Bob Lee, Bo Lee" is two names, and "Lee, Bob" one.
        listed = all(len(words) > 1 for words in pieces) and (
            len(pieces) > 2 or fold(pieces[0][0]) in given_names() or pieces[0][-1] == pieces[-1][-1]
        )
        for alias in entry.split(",") if listed else [entry]:
            if (alias := alias.strip(" \r-–—")) and alias.lower() not in PLACEHOLDERS:
                yield parse_name(alias)
