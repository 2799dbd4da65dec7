"""Random pages, corrections, undos and erasures, checked against a plain model after every step."""

import json
import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from namesakes import Conflict, Namesakes
from namesakes.pipeline.front import Front
from namesakes.records import Origin, Record
from namesakes.settings import Settings
from namesakes.store.recipes import recipe_for
from namesakes.store.writer import Writer
from tests.query.world import TOPICS, page

KINDS = [*TOPICS, *TOPICS, "dentist-cellist", "cellist-geologist"]
STEPS = 60


class Model:
    def __init__(self, ns, seed):
        self.ns, self.rng = ns, random.Random(seed)
        recipe = recipe_for(ns._db, Settings())
        self.front = Front(ns._db, Settings(), recipe)
        self.clusterer = Writer(ns._db, recipe, 10**8)  # its cache must notice every correction
        self.sent, self.erased, self.prepared = set(), set(), []
        self.rules = {}  # by correction: the URLs to keep together, two sets to keep apart, and those listed
        self.cursor, self.replayed, self.alive = 0, {}, set()
        self.done = Counter()

    def step(self):
        self.rows = {row["url"]: row for row in self.ns.export()}
        self.people = {}
        for url, row in sorted(self.rows.items()):
            self.people.setdefault(row["person_id"], []).append(url)
        moves = 4 * [self.send]
        if self.rows:
            moves += [self.mark_listed, self.erase]
        if len(self.people) > 1:
            moves += [self.merge, self.merge, self.separate]
        if len(self.rows) > len(self.people):
            moves += [self.split, self.split, self.exclude]
        if self.rules:
            moves += [self.undo, self.undo]
        self.rng.choice(moves)()

    def send(self):
        for _ in range(self.rng.randint(1, 4)):
            when = f"2026-12-{self.rng.randint(10, 28)}T00:00:00Z"
            message = page(self.rng.choice(KINDS), self.rng.randrange(7), fetched_at=when, snippet=when)
            self.sent.add(message["url"])
            record = Record(Origin("test", 0), json.dumps(message).encode(), datetime.now(UTC))
            self.prepared += [page for part in self.front.prepare([record]) for page in part.pages]
        self.clusterer.add(self.prepared)  # all again, as a replay of the topic, erased pages included

    def correct(self, make, together=(), apart=((), ()), listed=()):
        rule = set(together), tuple(map(set, apart)), set(listed)
        if can_hold([*self.rules.values(), rule]):
            made = make()
            self.rules[made.correction_id] = rule
            self.done[made.kind] += 1
        else:
            with pytest.raises(Conflict, match="contradicts correction"):
                make()
            self.done["refused"] += 1

    def merge(self):
        a, b = self.rng.sample(list(self.people), 2)
        self.correct(lambda: self.ns.merge(a, b), self.people[a] + self.people[b])

    def separate(self):
        a, b = self.rng.sample(list(self.people), 2)
        self.correct(lambda: self.ns.separate(a, b), apart=(self.people[a], self.people[b]))

    def parted(self, most):
        id_, urls = self.rng.choice([item for item in self.people.items() if len(item[1]) > 1])
        chosen = self.rng.sample(urls, self.rng.randint(1, min(most, len(urls) - 1)))
        return id_, chosen, set(urls) - set(chosen)

    def split(self):
        id_, chosen, rest = self.parted(3)
        self.correct(lambda: self.ns.split(id_, chosen), chosen, (chosen, rest))

    def exclude(self):
        _, chosen, rest = self.parted(1)
        self.correct(lambda: self.ns.exclude(self.rows[chosen[0]]["page_id"]), apart=(chosen, rest))

    def mark_listed(self):
        url = self.rng.choice(sorted(self.rows))
        self.correct(lambda: self.ns.mark_listed(self.rows[url]["page_id"]), listed=[url])

    def undo(self):
        id_ = self.rng.choice(list(self.rules))
        self.ns.undo(id_)
        del self.rules[id_]
        self.done["undo"] += 1

    def erase(self):
        id_, urls = self.rng.choice(list(self.people.items()))
        if len(urls) < 4:
            self.ns.erase_person(id_)
        else:
            urls = [self.rng.choice(urls)]
            self.ns.erase_page(urls[0])
        self.erased.update(urls)
        for together, (ours, theirs), listed in self.rules.values():
            for pages in (together, ours, theirs, listed):
                pages.difference_update(urls)
        if self.sent <= self.erased:  # the name has gone, and its corrections with it
            self.rules = {}
        self.done["erase"] += 1

    def check(self):
        rows = {row["url"]: row for row in self.ns.export()}
        assert rows.keys() == self.sent - self.erased
        for together, apart, listed in self.rules.values():
            joined, ours, theirs = ({rows[url]["person_id"] for url in urls} for urls in (together, *apart))
            assert len(joined) <= 1
            assert not ours & theirs
            assert all(rows[url]["mention"] == "listed" for url in listed)
        self.follow()
        assert self.replayed == {row["page_id"]: row["person_id"] for row in rows.values()}
        assert self.alive == set(self.replayed.values())

    def follow(self):
        found = self.ns.changes(self.cursor)
        self.cursor = found.cursor
        for change in found.entries:
            match change.kind:
                case "person_created":
                    self.alive.add(change.person_id)
                case "merged":
                    self.alive.remove(change.from_id)
                case "person_erased":
                    self.alive.remove(change.person_id)
                case "page_added" | "page_moved":
                    assert self.replayed.get(change.page_id) == change.from_id
                    self.replayed[change.page_id] = change.person_id
                case "page_erased":
                    assert self.replayed.pop(change.page_id) == change.person_id


def can_hold(rules):
    groups = []
    for together, _, _ in rules:
        touching = [group for group in groups if group & together]
        groups = [group for group in groups if group not in touching] + [together.union(*touching)]
    return not any(group & ours and group & theirs for group in groups for _, (ours, theirs), _ in rules)


@pytest.mark.parametrize("seed", range(4))
def test_no_correction_is_broken_and_the_feed_rebuilds_who_has_which_page(db_url, seed):
    with Namesakes(db_url, create=True) as ns:
        model = Model(ns, f"{db_url[:6]}{seed}")
        for _ in range(STEPS):
            model.step()
            model.check()
        assert model.done["undo"] and model.done["erase"] and model.done["merge"] + model.done["split"]

        # The clusters are a function of the pages and constraints: made again from nothing, none differs.
        before = list(ns.export())
        with Writer.as_recorded(ns._db).change(["ann lee"]) as (_, dossiers):
            dossiers["ann lee"].changed = True
        assert list(ns.export()) == before
