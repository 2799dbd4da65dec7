"""Read titles from any kind of file that a dictionary is built from, judged by how it begins."""

import csv
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError

from namesakes.concepts.articles import read_articles
from namesakes.concepts.building import Title
from namesakes.concepts.glossary import read_glossary
from namesakes.concepts.tables import Tables
from namesakes.errors import NamesakesError, Rejected
from namesakes.intake.streams import open_stream, suffix, unheeded

_LONGEST = 1000  # characters in a title; Wikipedia allows 255 bytes

_XML = re.compile(rb"[\xbb\xbf\xef\xfe\xff]{0,3}\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b")
_SQL = re.compile(rb"^(?:-- (?:MySQL|MariaDB) dump|CREATE TABLE `)", re.MULTILINE)
_LIST = re.compile(rb"(?:page_namespace\t)?page_title\r?\n|title\tredirect_to\r?\n|(?:\d+\t\S+\r?\n){2}")


def read_titles(
    paths: Sequence[Path], scratch: Path, advance: Callable[[int], None] = unheeded
) -> Iterator[Title]:
    """`scratch` is a folder with room for the SQL tables."""
    if missing := [path for path in paths if not path.is_file()]:
        raise NamesakesError(f"There is no file {missing[0]}.")
    with closing(sqlite3.connect(scratch / "tables")) as connection:
        tables = Tables(connection)
        for path in paths:
            try:
                for title in _read(path, tables, advance):
                    if len(title.title) + len(title.redirect_to) > _LONGEST:
                        raise ValueError(f"{title.title[:40]!r}... is too long to be a title")
                    yield title
            except ParseError as error:
                raise NamesakesError(f"{path}: the XML is cut short or damaged ({error}).") from None
            except (ValueError, csv.Error, sqlite3.IntegrityError, Rejected) as error:
                raise NamesakesError(f"{path}: {error}.") from None
        yield from tables.titles()


def _read(path: Path, tables: Tables, advance: Callable[[int], None]) -> Iterator[Title]:
    with open_stream(path, advance) as (head, stream):
        start = head[:2000].replace(b"\0", b"")  # the XML parser also takes UTF-16
        if _XML.match(start):
            yield from read_articles(stream)
        elif suffix(path) == ".sql" or _SQL.search(head):
            tables.load(path, stream)
        elif _LIST.match(head):
            yield from _read_list(stream, redirects=head.startswith(b"title\t"))
        elif start.lstrip().startswith((b"<", b'{"')):
            raise ValueError("it is not a Wikimedia dump, a list of titles or a glossary")
        else:
            yield from read_glossary(path)


def _read_list(stream: IO[bytes], *, redirects: bool) -> Iterator[Title]:
    """Wikimedia's `all-titles`, with or without namespaces, or lines of a title and its redirect."""
    for number, line in enumerate(stream):
        cells = line.decode().rstrip("\r\n").split("\t")
        if number == 0 and not cells[0].isdecimal():
            continue
        if any(cells[2:]):
            raise ValueError(f"line {number + 1} has more than two columns")
        if redirects:
            yield Title(cells[0], "".join(cells[1:2]))
        elif len(cells) == 1 or cells[0] == "0":
            yield Title(cells[-1])
