"""One name's pages and people, held in memory between changes."""

from typing import NamedTuple

from msgspec import Struct

from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Index
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.messages import Vector, Version, Weighted
from namesakes.methods.method import Method


class Placement(NamedTuple):
    """The columns of `pages` that clustering decides."""

    person_id: int
    mention: str
    confidence: float | None
    copy_of: bytes | None


class Entry(Struct, gc=False):
    """A page under the name. Until it is first saved, it has no ID and no placement."""

    version: Version
    id: int = 0
    placement: Placement | None = None


class Dossier:
    """Pages are keyed by `url_key`."""

    def __init__(self, name_id: int, spelling: str | None, method: Method) -> None:
        self.name_id = name_id
        self.spelling = spelling
        self.version: int | None = None  # of the name's row, when this was last saved
        self.entries: dict[bytes, Entry] = {}
        self.suggestions: set[tuple[int, int, float]] = set()
        self.unsaved: dict[bytes, Weighted] = {}
        self.changed = False  # since it was last clustered
        self.index = Index(method.similarity)
        self._grouper = make_grouper(method)
        self._unindexed: dict[bytes, Vector | None] = {}

    @property
    def nbytes(self) -> int:
        pages = 1000 * len(self.entries) + 12 * sum(len(v.hashes) for v in self._unindexed.values() if v)
        return 4000 + pages + self.index.nbytes + self._grouper.nbytes

    def restore(self, key: bytes, entry: Entry, vector: Vector) -> None:
        self.entries[key] = entry
        self._unindexed[key] = vector

    def offer(self, page: Weighted) -> None:
        """Keep a page, unless a version at least as good is here."""
        filing = page.filing
        self.spelling = min(filing.spelling, self.spelling or filing.spelling, key=_plainness)
        entry = self.entries.get(filing.url_key)
        if entry is None or entry.version < filing.version:
            self.entries.setdefault(filing.url_key, Entry(filing.version)).version = filing.version
            self.unsaved[filing.url_key] = page
            self._unindexed[filing.url_key] = page.vector
            self.changed = True

    def regroup(self) -> Grouping:
        change = self.index.update(self._unindexed)
        self._unindexed, self.changed = {}, False
        return self._grouper.regroup(self.index, change, UNCONSTRAINED)


def _plainness(spelling: str) -> tuple[int, bool, bool, str]:
    """Among a name's spellings, the least is shown: fewest words, then mixed case, then accented."""
    return len(spelling.split()), spelling.isupper() or spelling.islower(), spelling.isascii(), spelling
