"""Why pages and people are together or apart, down to the terms that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from sqlalchemy import Connection

from namesakes.errors import Invalid
from namesakes.query.corrections import Correction, find_correction
from namesakes.query.decisions import CONFLICT, Decision
from namesakes.query.lookup import find_page, find_person
from namesakes.query.shelf import Link, Shelf
from namesakes.store.database import Database
from namesakes.store.recipes import recorded_recipe
from namesakes.store.rules import Verdict

_LINKS = 3
_STEPS = 6  # shown of a chain


@dataclass(frozen=True)
class Explanation:
    summary: str
    together: bool
    links: list[Link]
    rival: Link | None  # for one page: the most like it among other people's
    conflicts: list[str]  # the facts on which the two sides differ; for one page, its person and the rival's
    corrections: list[Correction]  # in force, and bearing on this
    # The scorer's verdict. There is none for a method without a scorer, for pages that are together as copies
    # or by a correction, or while the name awaits `reindex`.
    decision: Decision | None = None


def explain_page(db: Database, page_id: int) -> Explanation:
    """Why a page is with its person."""
    with db.read() as connection:
        page = find_page(connection, page_id)
        shelf = _shelf(connection, page.name_id)
        node = shelf.node(page.id)
        theirs = shelf.nodes_of(page.person_id)
        fellows, strangers = theirs[theirs != node], np.flatnonzero(shelf.people != page.person_id)
        links = shelf.strongest(np.array([node]), fellows, _LINKS)
        rival = next(iter(shelf.strongest(np.array([node]), strangers, 1)), None)
        if not len(fellows):
            summary = f"Page {page.id} is the only page of person {page.person_id}."
        else:
            shared = _sharing(links, ", whose pages also have")
            summary = f"Page {page.id} is with person {page.person_id}{shared}."
        if shelf.index.traits.several[node]:
            summary += " It is about several people of the name, so it joins no two of them."
        elif page.mention == "listed":
            summary += " It only lists the name."
        elif page.mention == "absent":
            summary += " It never spells the name."
        rivals = shelf.nodes_of(rival.other.person_id) if rival else theirs[:0]
        decision = None
        if len(fellows) and shelf.decisions:
            decision = shelf.decisions.on_page(node)
        elif rival and shelf.decisions:
            decision = shelf.decisions.on_parting(node, shelf.node(rival.other.page_id))
        return Explanation(
            summary,
            bool(len(fellows)),
            links,
            rival,
            shelf.conflicts(theirs, rivals),
            _corrections(
                connection, [id_ for id_, rule in shelf.rules.items() if page.url_key in rule.pages]
            ),
            decision,
        )


def explain_pages(db: Database, page_id: int, other_id: int) -> Explanation:
    """Why two pages are one person, or two."""
    with db.read() as connection:
        first, second = find_page(connection, page_id), find_page(connection, other_id)
        if first.name_id != second.name_id or first.id == second.id:
            raise Invalid("Give two different pages that are filed under one name.")
        shelf = _shelf(connection, first.name_id)
        start, end = shelf.node(first.id), shelf.node(second.id)
        subject = f"Pages {first.id} and {second.id} are"
        if first.person_id != second.person_id:
            summary = f"{subject} with different people, {first.person_id} and {second.person_id}"
            return _apart(
                connection, shelf, summary, first.person_id, second.person_id, [shelf.link(start, end)]
            )
        chain = shelf.chain(start, end, shelf.nodes_of(first.person_id))
        links = [shelf.link(start, end)]
        summary = f"{subject} both with person {first.person_id}{_sharing(links, ' and share')}."
        if len(chain) > 2:
            summary += f" A chain of {len(chain) - 1} stronger links joins them."
            links += [shelf.link(*step) for step in list(pairwise(chain))[:_STEPS]]
        joined = [
            id_ for id_, rule in shelf.rules.items() if {first.url_key, second.url_key} <= {*rule.pages}
        ]
        conflicts = shelf.conflicts(np.array([start]), np.array([end]))
        decision = shelf.decisions.on_joining(start, end) if shelf.decisions else None
        return Explanation(summary, True, links, None, conflicts, _corrections(connection, joined), decision)


def explain_people(db: Database, person_id: int, other_id: int) -> Explanation:
    """Why two people are two."""
    with db.read() as connection:
        first, second = find_person(connection, person_id), find_person(connection, other_id)
        if first.name_id != second.name_id:
            raise Invalid(f"Person {first.id} is {first.name}, and person {second.id} is {second.name}.")
        if first.id == second.id:
            return Explanation(f"Both are now person {first.id}.", True, [], None, [], [])
        shelf = _shelf(connection, first.name_id)
        links = shelf.strongest(shelf.nodes_of(first.id), shelf.nodes_of(second.id), _LINKS)
        return _apart(
            connection, shelf, f"People {first.id} and {second.id} are apart", first.id, second.id, links
        )


def _shelf(connection: Connection, name_id: int) -> Shelf:
    recipe = recorded_recipe(connection)
    assert recipe  # it was recorded with the first page
    return Shelf(connection, name_id, recipe)


def _apart(
    connection: Connection, shelf: Shelf, summary: str, person_id: int, other_id: int, links: list[Link]
) -> Explanation:
    ours, theirs = shelf.nodes_of(person_id), shelf.nodes_of(other_id)
    our_keys, their_keys = ({shelf.index.keys[node] for node in nodes} for nodes in (ours, theirs))
    nearest = [shelf.node(page.page_id) for link in links[:1] for page in (link.page, link.other)]
    parting = [
        id_
        for id_, rule in shelf.rules.items()
        for first, second in ((our_keys, their_keys), (their_keys, our_keys))
        if not first.isdisjoint(rule.pages) and not second.isdisjoint(rule.others)
    ]
    listing = [
        id_
        for id_, rule in shelf.rules.items()
        if rule.verdict is Verdict.LISTED and any(shelf.index.keys[node] in rule.pages for node in nearest)
    ]
    conflicts = shelf.conflicts(ours, theirs)
    decision = shelf.decisions.on_parting(*(nearest or (ours[0], theirs[0]))) if shelf.decisions else None
    differences = " and ".join(conflicts)
    if parting:
        reason = "a user's correction keeps them so"
    elif conflicts and (decision is None or decision.rule == CONFLICT):
        reason = f"their pages differ in {differences}"
    elif shelf.index.traits.several[nearest].any():
        reason = "their strongest link is a page about several people of the name"
    elif decision:
        reason = _reason(decision) + (f". Some of their pages differ in {differences}" if conflicts else "")
    elif not any(link.similarity for link in links):
        reason = "they have no telling term in common"
    else:
        reason = f"what they have in common{_sharing(links, ', such as', ',')} is too little to merge them"
    bearing = _corrections(connection, parting + listing)
    return Explanation(f"{summary}: {reason}.", False, links, None, conflicts, bearing, decision)


def _reason(decision: Decision) -> str:
    if decision.rule:
        return decision.rule
    if decision.chance > decision.needed:
        return "the scorer would merge them, but each has stronger links, so it was never asked"
    against = min(decision.shares, key=lambda share: share.log_odds)
    return f"the evidence is too weak. What counts most against a merge is {against.evidence}"


def _corrections(connection: Connection, ids: Sequence[int]) -> list[Correction]:
    return [find_correction(connection, id_) for id_ in sorted(set(ids))]


def _sharing(links: Sequence[Link], before: str, after: str = "") -> str:
    terms = list(dict.fromkeys(f"“{term.text}”" for link in links[:1] for term in link.terms))[:3]
    return f"{before} {', '.join(terms)}{after}" if terms else ""
