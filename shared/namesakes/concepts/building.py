"""Write a dictionary, sorting on disk so that memory does not grow with the titles."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray
from xxhash import xxh3_128

from namesakes.concepts.dictionary import HEADER, LONGEST, MAGIC, find, prefix_bits
from namesakes.errors import NamesakesError
from namesakes.replacing import replacing
from namesakes.text.spans import hash_phrases, spans_of
from namesakes.text.tokens import Hashes

_BATCH = 20_000
_BUCKET_BITS = 6
_PREFIX_BYTES = 1 << 23
_HOPS = 8  # of a chain of redirects

# Of titles that differ only in case, accents or punctuation, the first of these kinds wins.
ARTICLE, AMBIGUOUS, REDIRECT = range(3)
_ROW = np.dtype([("title", "<u8"), ("kind", "u1"), ("target", "<u8")])


class Title(NamedTuple):
    title: str
    redirect_to: str = ""
    ambiguous: bool = False  # a disambiguation page, which is no concept
    bearers: tuple[tuple[str, str, str], ...] = ()  # a name's key, an article, and its description


class Built(NamedTuple):
    titles: int
    redirects: int  # of those titles
    names: int  # that have a list of bearers


def build_dictionary(read: Callable[[Path], Iterable[Title]], target: Path) -> Built:
    """`read` is given a scratch folder. The target is replaced only once the whole dictionary is written."""
    with (
        replacing(target) as draft,
        TemporaryDirectory(dir=draft.parent) as temporary,
        closing(sqlite3.connect(Path(temporary, "bearers"))) as bearers,
    ):
        folder = Path(temporary)
        bearers.execute("CREATE TABLE bearers (name BLOB, article TEXT, description TEXT)")
        prefixes = _distribute(iter(read(folder)), folder, bearers)
        _sort(folder)
        count, redirects = _resolve(folder)
        if not count:
            raise NamesakesError("The files hold no titles, so no dictionary was written.")
        names = _list_bearers(bearers, folder)
        while len(prefixes) > max(8, 4 * count):
            prefixes = np.bitwise_or(*np.split(prefixes, 2))
        prefixes.tofile(folder / "prefixes")
        _assemble(folder, draft, count, names)
    return Built(count, redirects, names)


def _distribute(titles: Iterator[Title], folder: Path, bearers: sqlite3.Connection) -> NDArray[np.uint8]:
    """Deal the titles into files by their hashes' first bits, and return the bits of their prefixes."""
    prefixes = np.zeros(_PREFIX_BYTES, np.uint8)
    with ExitStack() as stack:
        buckets = [stack.enter_context((folder / str(n)).open("wb")) for n in range(1 << _BUCKET_BITS)]
        while batch := list(islice(titles, _BATCH)):
            tokens, spans = hash_phrases([normalize("NFC", title.title) for title in batch])
            lengths = spans.ends - spans.firsts
            for length in range(1, LONGEST):
                firsts = spans.firsts[lengths > length]
                begun = spans_of(tokens, firsts, firsts + length).hashes
                np.bitwise_or.at(prefixes, *prefix_bits(begun, len(prefixes)))
            rows = np.zeros(len(batch), _ROW)
            targets = hash_phrases([normalize("NFC", title.redirect_to) for title in batch])[1].hashes
            rows["title"], rows["target"] = spans.hashes, np.where(targets, targets, spans.hashes)
            rows["kind"] = np.where(targets, REDIRECT, [title.ambiguous for title in batch])
            # A redirect from "Abba" to "ABBA" says nothing.
            rows = rows[(lengths > 0) & (targets != spans.hashes)]
            for number, bucket in enumerate(buckets):
                bucket.write(rows[rows["title"] >> 64 - _BUCKET_BITS == number].tobytes())
            listed = [bearer for title in batch for bearer in title.bearers]
            keys = hash_phrases([key for key, *_ in listed])[1].hashes.tolist()
            bearers.executemany(
                "INSERT INTO bearers VALUES (?, ?, ?)",
                ((key.to_bytes(8), *bearer[1:]) for key, bearer in zip(keys, listed, strict=True)),
            )
    return prefixes


def _sort(folder: Path) -> None:
    with (folder / "sorted").open("wb") as keys, (folder / "targets").open("wb") as targets:
        for number in range(1 << _BUCKET_BITS):
            rows = np.fromfile(folder / str(number), _ROW)
            rows = rows[np.lexsort((rows["target"], rows["kind"], rows["title"]))]
            rows = rows[np.unique(rows["title"], return_index=True)[1]]
            keys.write(rows["title"].tobytes())
            targets.write(np.where(rows["kind"] == AMBIGUOUS, 0, rows["target"]).astype("<u8").tobytes())


def _resolve(folder: Path) -> tuple[int, int]:
    """Follow redirects to their articles, and drop whatever ends at a disambiguation page."""
    count = redirects = 0
    if not (folder / "sorted").stat().st_size:
        return count, redirects
    keys, targets = (np.memmap(folder / name, "<u8", "r") for name in ("sorted", "targets"))
    with (folder / "titles").open("wb") as titles, (folder / "articles").open("wb") as articles:
        for start in range(0, len(keys), 10 * _BATCH):
            these = slice(start, start + 10 * _BATCH)
            ends: Hashes = np.array(targets[these])
            going = np.flatnonzero(ends != keys[these])
            for _ in range(_HOPS):
                places, known = find(keys, ends[going])
                moves = known & (targets[places] != ends[going])
                going = going[moves]
                ends[going] = targets[places[moves]]
            kept = ends > 0
            titles.write(keys[these][kept].tobytes())
            articles.write(ends[kept].tobytes())
            count += int(kept.sum())
            redirects += int((kept & (ends != keys[these])).sum())
    return count, redirects


def _list_bearers(bearers: sqlite3.Connection, folder: Path) -> int:
    rows = bearers.execute("SELECT name, article, max(description) FROM bearers GROUP BY 1, 2 ORDER BY 1, 2")
    with ExitStack() as stack:
        names, offsets, lists = (
            stack.enter_context((folder / name).open("wb")) for name in ("names", "offsets", "lists")
        )
        offsets.write(bytes(8))
        for key, listed in groupby(rows, lambda row: row[0]):
            names.write(key[::-1])  # SQLite sorted it big-endian
            lists.write(msgpack.encode([row[1:] for row in listed]))
            offsets.write(lists.tell().to_bytes(8, "little"))
        return names.tell() // 8


def _assemble(folder: Path, draft: Path, titles: int, names: int) -> None:
    digest = xxh3_128()
    with draft.open("wb") as file:
        file.seek(HEADER.size)
        for part in ("titles", "articles", "names", "offsets", "prefixes", "lists"):
            with (folder / part).open("rb") as source:
                while chunk := source.read(1 << 20):
                    digest.update(chunk)
                    file.write(chunk)
        sizes = ((folder / part).stat().st_size for part in ("prefixes", "lists"))
        file.seek(0)
        file.write(HEADER.pack(MAGIC, titles, names, *sizes, digest.digest()))
