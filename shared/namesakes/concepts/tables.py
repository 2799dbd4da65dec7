"""Titles from the SQL dumps of the tables `page`, `redirect` and `page_props`. No SQL in them is run."""

import csv
import re
import sqlite3
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from namesakes.concepts.building import Title
from namesakes.errors import NamesakesError

# For each table: the columns read, and which rows are kept.
_WANTED = {
    "page": (("page_id", "page_title", "page_is_redirect"), {"page_namespace": "0"}),
    "redirect": (("rd_from", "rd_title"), {"rd_namespace": "0", "rd_interwiki": ""}),
    "page_props": (("pp_page",), {"pp_propname": "disambiguation"}),
}
_ROW = re.compile(r"\s*\(((?:[^'()]++|'(?:[^'\\]++|\\.)*+')*+)\)\s*([,;])")
_INSERT = re.compile(r"INSERT INTO `\w+` VALUES")


class Tables:
    """Joins the three in a scratch database, as they do not fit in memory."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._db = scratch
        self._read: dict[str, Path] = {}
        self._db.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE page (id INTEGER PRIMARY KEY, title TEXT, redirects INTEGER);
            CREATE TABLE redirect (id INTEGER PRIMARY KEY, title TEXT);
            CREATE TABLE page_props (id INTEGER PRIMARY KEY);"""
        )

    def load(self, path: Path, stream: IO[bytes]) -> None:
        lines = _checked(line.decode(errors="replace") for line in stream)
        table, columns = _schema(lines)
        if table in self._read:
            raise ValueError(f"{self._read[table]} holds `{table}` too, and the page IDs of two wikis clash")
        self._read[table] = path
        kept, conditions = _WANTED[table]
        if missing := {*kept, *conditions} - set(columns):
            raise ValueError(f"the table `{table}` has no column {min(missing)}")
        rows = (
            [row[column] for column in kept]
            for row in _rows(lines, columns)
            if all(row[column] in (value, value or "NULL") for column, value in conditions.items())
        )
        self._db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(kept))})", rows)

    def titles(self) -> Iterator[Title]:
        """Without the table `redirect`, a redirect is a concept of its own, as in a list of titles."""
        if self._read and "page" not in self._read:
            raise NamesakesError(f"{min(self._read.values())} names pages by ID: give the `page` dump too.")
        for title, redirects, target, ambiguous in self._db.execute(
            """SELECT page.title, redirects, redirect.title, page_props.id IS NOT NULL
            FROM page LEFT JOIN redirect USING (id) LEFT JOIN page_props USING (id)"""
        ):
            if target or not redirects or "redirect" not in self._read:
                yield Title(title, target or "", bool(ambiguous))


def _checked(lines: Iterator[str]) -> Iterator[str]:
    """mysqldump signs its first lines and its last, which shows a cut between two statements."""
    unfinished = False
    for line in lines:
        if line.startswith(("-- MySQL dump", "-- MariaDB dump", "-- Dump completed")):
            unfinished = "completed" not in line
        yield line
    if unfinished:
        raise ValueError("it is cut short, before the line `Dump completed`")


def _schema(lines: Iterator[str]) -> tuple[str, list[str]]:
    table = next((line.split("`")[1] for line in lines if line.startswith("CREATE TABLE `")), None)
    if table not in _WANTED:
        raise ValueError(f"it does not create one of the tables {', '.join(_WANTED)}")
    columns: list[str] = []
    for line in lines:
        if line.startswith(")"):
            return table, columns
        columns += re.findall(r"^\s*`(\w+)`", line)
    raise ValueError("it is cut short, inside CREATE TABLE")


def _rows(lines: Iterator[str], columns: list[str]) -> Iterator[dict[str, str]]:
    for line in lines:
        if insert := _INSERT.match(line):
            tuples = _tuples(chain([line[insert.end() :]], lines))
            for values in csv.reader(tuples, quotechar="'", escapechar="\\", doublequote=False):
                if len(values) != len(columns):
                    raise ValueError(f"a row has {len(values)} values for {len(columns)} columns")
                yield dict(zip(columns, values, strict=True))


def _tuples(lines: Iterator[str]) -> Iterator[str]:
    """The rows of one statement, which may be on one line or on a line each."""
    for line in lines:
        at = 0
        while row := _ROW.match(line, at):
            yield row[1]
            if row[2] == ";":
                return
            at = row.end()
        if line[at:].strip():
            break
    raise ValueError("it is cut short or damaged, inside an INSERT")
