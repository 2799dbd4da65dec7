"""A name's stored vectors, indexed so that they can be compared as the clusterer compares them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from namesakes.cluster.index import Index, Nodes
from namesakes.messages import Role, Vector, decode
from namesakes.methods.recipe import REVISION, Recipe
from namesakes.query.decisions import Decisions
from namesakes.query.pages import Page, read_document, read_pages
from namesakes.query.terms import spell
from namesakes.store.rules import Rule, apply_listed, constraints_of, load_rules
from namesakes.store.tables import contents, names, pages

_TERMS, _SLIGHT = 8, 0.0005
_QUERY = b"\xff" * 17  # sorts after every `url_key`


@dataclass(frozen=True)
class Term:
    text: str
    weight: float  # its part of the similarity


@dataclass(frozen=True)
class Link:
    page: Page
    other: Page
    similarity: float
    terms: list[Term]


class Shelf:
    """The arrays have an entry for each stored page. A `query` is indexed as the node after them."""

    def __init__(
        self, connection: Connection, name_id: int, recipe: Recipe, query: Vector | None = None
    ) -> None:
        self._connection, self._name_id, self._recipe = connection, name_id, recipe
        stored = select(*pages.c["url_key", "id", "person_id", "mention"], contents.c.vector).join(contents)
        rows = sorted(connection.execute(stored.where(pages.c.name_id == name_id)))
        self.page_ids = np.array([row.id for row in rows], np.int64)
        self.people = np.array([row.person_id for row in rows], np.int64)
        self.absent = np.array([row.mention == Role.ABSENT for row in rows], bool)
        similarity = recipe.method.similarity  # which discounts a short page, but a query is short on purpose
        self.index = Index(replace(similarity, least_norm=0) if query else similarity)
        vectors: dict[bytes, Vector | None] = {row.url_key: decode(row.vector, Vector) for row in rows}
        self.rules: dict[int, Rule] = load_rules(connection, [name_id]).get(name_id, {})
        apply_listed(self.rules.values(), vectors)
        self.index.update(vectors | ({_QUERY: query} if query else {}))

    def __len__(self) -> int:
        return len(self.page_ids)

    @cached_property
    def decisions(self) -> Decisions | None:
        """None unless the people here were made by the recipe's scorer."""
        recipe = self._recipe
        made_by = self._connection.scalar(select(names.c.fingerprint).where(names.c.id == self._name_id))
        if not recipe.scorer_digest or recipe.revision != REVISION or made_by != recipe.fingerprint:
            return None
        return Decisions(self.index, constraints_of(self.rules.values(), self.index.keys), recipe)

    def node(self, page_id: int) -> int:
        return int(np.flatnonzero(self.page_ids == page_id)[0])

    def nodes_of(self, person_id: int) -> Nodes:
        return np.flatnonzero(self.people == person_id)

    def conflicts(self, ours: Nodes, theirs: Nodes) -> list[str]:
        """The facts on which two sets of pages differ."""
        return self.index.traits.conflicts(ours.tolist(), theirs.tolist()) if len(theirs) else []

    def similarities(self, node: int) -> NDArray[np.float32]:
        """To each stored page."""
        ((_, block),) = self.index.similarities(np.array([node]))
        row: NDArray[np.float32] = block[0, : len(self)]
        return row

    def shared_terms(self, node: int, stored: int) -> list[Term]:
        """The heaviest, as the stored page spells them."""
        units, shares = self.index.evidence(node, stored)
        shares *= self.similarities(node)[stored]
        best = np.argsort(-shares, kind="stable")[: 3 * _TERMS]
        if not len(best):
            return []
        spellings = spell(units[best], [read_document(self._connection, int(self.page_ids[stored])).text])
        weights: dict[str, float] = {}  # a word may also be an entity and a concept
        for unit, share in zip(units[best].tolist(), shares[best].tolist(), strict=True):
            if text := spellings.get(unit):
                weights[text] = weights.get(text, 0) + share
        heaviest = sorted(weights.items(), key=lambda term: -term[1])[:_TERMS]
        return [Term(text, round(weight, 4)) for text, weight in heaviest if weight >= _SLIGHT]

    def strongest(self, ours: Nodes, theirs: Nodes, count: int) -> list[Link]:
        ours, theirs = sorted((ours, theirs), key=len) if len(ours) > 1 else (ours, theirs)
        best: list[tuple[float, int, int]] = []
        for rows, block in self.index.similarities(ours) if len(theirs) else ():
            block = block[:, theirs]
            places = np.unravel_index(np.argsort(-block, axis=None, kind="stable")[:count], block.shape)
            best += zip(
                (-block[places]).tolist(), rows[places[0]].tolist(), theirs[places[1]].tolist(), strict=True
            )
        return [self.link(node, other) for weakness, node, other in sorted(best)[:count] if weakness]

    def chain(self, start: int, end: int, nodes: Nodes) -> list[int]:
        """The path among some nodes whose weakest link is strongest, by Prim's algorithm. It may be empty."""
        waiting = np.zeros(len(self), bool)
        waiting[nodes] = ~self.index.traits.several[nodes]
        waiting[end] = True
        reach: NDArray[np.float32] = np.zeros(len(self), np.float32)
        via = np.full(len(self), start)
        node = start
        while node != end:
            waiting[node] = False
            similarities = self.similarities(node)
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
        ids = self.page_ids[[node, other]].tolist()
        pages = read_pages(self._connection, ids)
        similarity = round(float(self.similarities(node)[other]), 4)
        return Link(pages[ids[0]], pages[ids[1]], similarity, self.shared_terms(node, other))
