"""Why pages and people are together or apart, down to the terms that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from namesakes.cluster.index import Nodes
from namesakes.corrections.log import Correction, find_correction
from namesakes.errors import Invalid
from namesakes.query.lookup import find_page, find_person
from namesakes.query.pages import Page, read_pages
from namesakes.query.shelf import Shelf, Term
from namesakes.store.database import Database
from namesakes.store.recipes import recorded_recipe
from namesakes.store.rules import Rule, Verdict, load_rules

_LINKS = 3
_STEPS = 6  # shown of a chain


@dataclass(frozen=True)
class Link:
    page: Page
    other: Page
    similarity: float
    terms: list[Term]


@dataclass(frozen=True)
class Explanation:
    summary: str
    together: bool
    links: list[Link]
    rival: Link | None  # for one page: the most like it among other people's
    conflicts: list[str]  # facts that speak against one person
    corrections: list[Correction]  # in force, and bearing on this


def explain_page(db: Database, page_id: int) -> Explanation:
    """Why a page is with its person."""
    with db.read() as connection:
        page = find_page(connection, page_id)
        case = _Case(connection, page.name_id)
        node = case.shelf.node(page.id)
        theirs = case.nodes_of(page.person_id)
        fellows, strangers = theirs[theirs != node], np.flatnonzero(case.shelf.people != page.person_id)
        links = case.strongest(np.array([node]), fellows)
        rival = next(iter(case.strongest(np.array([node]), strangers, 1)), None)
        if not len(fellows):
            summary = f"Page {page.id} is the only page of person {page.person_id}."
        else:
            shared = _sharing(links, ", whose pages also have")
            summary = f"Page {page.id} is with person {page.person_id}{shared}."
        if page.mention == "listed":
            summary += " It only lists the name, so it joins no two people."
        elif page.mention == "absent":
            summary += " It never spells the name."
        rivals = case.nodes_of(rival.other.person_id) if rival else theirs[:0]
        return Explanation(
            summary,
            bool(len(fellows)),
            links,
            rival,
            case.conflicts(theirs, rivals),
            case.corrections([id_ for id_, rule in case.rules.items() if page.url_key in rule.pages]),
        )


def explain_pages(db: Database, page_id: int, other_id: int) -> Explanation:
    """Why two pages are one person, or two."""
    with db.read() as connection:
        first, second = find_page(connection, page_id), find_page(connection, other_id)
        if first.name_id != second.name_id or first.id == second.id:
            raise Invalid("Give two different pages that are filed under one name.")
        case = _Case(connection, first.name_id)
        start, end = case.shelf.node(first.id), case.shelf.node(second.id)
        subject = f"Pages {first.id} and {second.id} are"
        if first.person_id != second.person_id:
            summary = f"{subject} with different people, {first.person_id} and {second.person_id}"
            return case.apart(summary, first.person_id, second.person_id, [case.link(start, end)])
        chain = case.chain(start, end, case.nodes_of(first.person_id))
        links = [case.link(start, end)]
        summary = f"{subject} both with person {first.person_id}{_sharing(links, ' and share')}."
        if len(chain) > 2:
            summary += f" A chain of {len(chain) - 1} stronger links joins them."
            links += [case.link(*step) for step in list(pairwise(chain))[:_STEPS]]
        joined = [id_ for id_, rule in case.rules.items() if {first.url_key, second.url_key} <= {*rule.pages}]
        conflicts = case.conflicts(np.array([start]), np.array([end]))
        return Explanation(summary, True, links, None, conflicts, case.corrections(joined))


def explain_people(db: Database, person_id: int, other_id: int) -> Explanation:
    """Why two people are two."""
    with db.read() as connection:
        first, second = find_person(connection, person_id), find_person(connection, other_id)
        if first.name_id != second.name_id:
            raise Invalid(f"Person {first.id} is {first.name}, and person {second.id} is {second.name}.")
        if first.id == second.id:
            return Explanation(f"Both are now person {first.id}.", True, [], None, [], [])
        case = _Case(connection, first.name_id)
        links = case.strongest(case.nodes_of(first.id), case.nodes_of(second.id))
        return case.apart(f"People {first.id} and {second.id} are apart", first.id, second.id, links)


class _Case:
    """The evidence on one name."""

    def __init__(self, connection: Connection, name_id: int) -> None:
        recipe = recorded_recipe(connection)
        assert recipe  # it was recorded with the first page
        self._connection = connection
        self.shelf = Shelf(connection, name_id, recipe)
        self.rules: dict[int, Rule] = load_rules(connection, [name_id]).get(name_id, {})

    def nodes_of(self, person_id: int) -> Nodes:
        return np.flatnonzero(self.shelf.people == person_id)

    def apart(self, summary: str, person_id: int, other_id: int, links: list[Link]) -> Explanation:
        ours, theirs = self.nodes_of(person_id), self.nodes_of(other_id)
        our_keys, their_keys = ({self.shelf.index.keys[node] for node in nodes} for nodes in (ours, theirs))
        shown = {self.shelf.index.keys[self.shelf.node(p.page_id)] for k in links for p in (k.page, k.other)}
        parting = [
            id_
            for id_, rule in self.rules.items()
            for first, second in ((our_keys, their_keys), (their_keys, our_keys))
            if not first.isdisjoint(rule.pages) and not second.isdisjoint(rule.others)
        ]
        listing = [i for i, r in self.rules.items() if r.verdict is Verdict.LISTED and shown & {*r.pages}]
        conflicts = self.conflicts(ours, theirs)
        if parting:
            reason = "a user's correction keeps them so"
        elif conflicts:
            reason = "their facts conflict"
        elif not any(link.similarity for link in links):
            reason = "they have no telling term in common"
        elif "listed" in (links[0].page.mention, links[0].other.mention):
            reason = "the nearest link is a page that only lists the name"
        else:
            reason = f"what they have in common{_sharing(links, ', such as', ',')} is too little"
        return Explanation(
            f"{summary}: {reason}.", False, links, None, conflicts, self.corrections(parting + listing)
        )

    def strongest(self, ours: Nodes, theirs: Nodes, count: int = _LINKS) -> list[Link]:
        ours, theirs = sorted((ours, theirs), key=len) if len(ours) > 1 else (ours, theirs)
        best: list[tuple[float, int, int]] = []
        for rows, block in self.shelf.index.similarities(ours) if len(theirs) else ():
            block = block[:, theirs]
            places = np.unravel_index(np.argsort(-block, axis=None, kind="stable")[:count], block.shape)
            best += zip(
                (-block[places]).tolist(), rows[places[0]].tolist(), theirs[places[1]].tolist(), strict=True
            )
        return [self.link(node, other) for weakness, node, other in sorted(best)[:count] if weakness]

    def chain(self, start: int, end: int, nodes: Nodes) -> list[int]:
        """The path among some nodes whose weakest link is strongest, by Prim's algorithm. It may be empty."""
        waiting = np.zeros(len(self.shelf), bool)
        waiting[nodes] = ~self.shelf.listed[nodes]
        waiting[end] = True
        reach: NDArray[np.float32] = np.zeros(len(self.shelf), np.float32)
        via = np.full(len(self.shelf), start)
        node = start
        while node != end:
            waiting[node] = False
            similarities = self.shelf.similarities(node)
            nearer = waiting & (similarities > reach)
            reach[nearer], via[nearer] = similarities[nearer], node
            node = int(np.argmax(reach * waiting))
            if not reach[node] * waiting[node]:
                return []
        path = [end]
        while path[-1] != start:
            path.append(int(via[path[-1]]))
        return path[::-1]

    def link(self, node: int, other: int) -> Link:
        ids = self.shelf.page_ids[[node, other]].tolist()
        pages = read_pages(self._connection, ids)
        similarity = round(float(self.shelf.similarities(node)[other]), 4)
        return Link(pages[ids[0]], pages[ids[1]], similarity, self.shelf.shared_terms(node, other))

    def conflicts(self, ours: Nodes, theirs: Nodes) -> list[str]:
        return []

    def corrections(self, ids: Sequence[int]) -> list[Correction]:
        return [find_correction(self._connection, id_) for id_ in sorted(set(ids))]


def _sharing(links: Sequence[Link], before: str, after: str = "") -> str:
    terms = list(dict.fromkeys(f"“{term.text}”" for link in links[:1] for term in link.terms))[:3]
    return f"{before} {', '.join(terms)}{after}" if terms else ""
