"""One name's pages and people, held in memory between changes."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Index
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.messages import Vector, Version, Weighted
from namesakes.methods.recipe import Recipe
from namesakes.store.feed import Event
from namesakes.store.rules import Rule, apply_listed, constraints_of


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

    def __init__(self, name_id: int, spelling: str | None, recipe: Recipe) -> None:
        self.name_id = name_id
        self.spelling = spelling
        self.version: int | None = None  # of the name's row, when this was last saved
        self.entries: dict[bytes, Entry] = {}
        self.suggestions: set[tuple[int, int, float]] = set()
        self.rules: dict[int, Rule] = {}  # by the correction's ID
        self.constraints = UNCONSTRAINED  # the rules, as they were last applied to the index
        self.unsaved: dict[bytes, Weighted] = {}
        self.rewritten: set[int] = set()  # the IDs of the unsaved pages whose text has changed
        self.removed: dict[int, int] = {}  # the ID of each page yet to be deleted, and of its person
        self.correction_id: int | None = None  # the cause of this change, for the feed
        self.announcements: list[Event] = []  # for the feed, beside what clustering gives
        self.changed = False  # since it was last clustered
        self.index = Index(recipe.method.similarity)
        self._grouper = make_grouper(recipe)
        self._unindexed: dict[bytes, Vector | None] = {}

    @property
    def nbytes(self) -> int:
        pages = 1000 * len(self.entries) + 12 * sum(len(v.hashes) for v in self._unindexed.values() if v)
        rules = 100 * sum(len(rule.pages) + len(rule.others) for rule in self.rules.values())
        return 4000 + pages + rules + self.index.nbytes + self._grouper.nbytes

    def restore(self, key: bytes, entry: Entry, vector: Vector) -> None:
        self.entries[key] = entry
        self._unindexed[key] = vector

    def offer(self, page: Weighted) -> None:
        """Keep a page, unless a version at least as good is here."""
        filing = page.filing
        self.spelling = min(filing.spelling, self.spelling or filing.spelling, key=_plainness)
        entry = self.entries.get(filing.url_key)
        if entry is None or entry.version < filing.version:
            if entry and entry.id and entry.version.digest != filing.version.digest:
                self.rewritten.add(entry.id)
            self.entries.setdefault(filing.url_key, Entry(filing.version)).version = filing.version
            self.unsaved[filing.url_key] = page
            self._unindexed[filing.url_key] = page.vector
            self.changed = True

    def remove(self, key: bytes) -> None:
        """Delete a saved page, if it is here."""
        if entry := self.entries.pop(key, None):
            assert entry.placement
            self.removed[entry.id] = entry.placement.person_id
            self._unindexed[key] = None
            self.changed = True

    def correct(self, correction_id: int, rule: Rule | None) -> None:
        """Put a correction in force, or with None take it back."""
        assert not self.index.keys, "a page's role is set as it enters the index, so load the dossier anew"
        if rule:
            self.rules[correction_id] = rule
        else:
            self.rules.pop(correction_id, None)
        self.correction_id, self.changed = correction_id, True

    def regroup(self) -> Grouping:
        apply_listed(self.rules.values(), self._unindexed)
        change = self.index.update(self._unindexed)
        self._unindexed, self.changed = {}, False
        self.constraints = constraints_of(self.rules.values(), self.index.keys)
        if not self.entries:
            return Grouping(np.empty(0, np.intp))
        return self._grouper.regroup(self.index, change, self.constraints)


def _plainness(spelling: str) -> tuple[int, bool, bool, str]:
    """Among a name's spellings, the least is shown: fewest words, then mixed case, then accented."""
    return len(spelling.split()), spelling.isupper() or spelling.islower(), spelling.isascii(), spelling
