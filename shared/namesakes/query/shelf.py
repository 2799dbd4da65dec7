"""A name's stored vectors, indexed so that they can be compared as the clusterer compares them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from namesakes.cluster.index import Index
from namesakes.messages import Role, Vector, decode
from namesakes.methods.recipe import Recipe
from namesakes.query.pages import read_document
from namesakes.query.terms import spell
from namesakes.store.tables import contents, pages

_TERMS = 8
_QUERY = b"\xff" * 17  # sorts after every `url_key`


@dataclass(frozen=True)
class Term:
    text: str
    weight: float  # its part of the similarity


class Shelf:
    """The arrays have an entry for each stored page. A `query` is indexed as the node after them."""

    def __init__(
        self, connection: Connection, name_id: int, recipe: Recipe, query: Vector | None = None
    ) -> None:
        self._connection = connection
        stored = select(*pages.c["url_key", "id", "person_id", "mention"], contents.c.vector).join(contents)
        rows = sorted(connection.execute(stored.where(pages.c.name_id == name_id)))
        self.page_ids = np.array([row.id for row in rows], np.int64)
        self.people = np.array([row.person_id for row in rows], np.int64)
        self.listed = np.array([row.mention == Role.LISTED for row in rows], bool)
        self.absent = np.array([row.mention == Role.ABSENT for row in rows], bool)
        self.index = Index(recipe.method.similarity)
        vectors = {row.url_key: decode(row.vector, Vector) for row in rows}
        self.index.update(vectors | ({_QUERY: query} if query else {}))

    def __len__(self) -> int:
        return len(self.page_ids)

    def node(self, page_id: int) -> int:
        return int(np.flatnonzero(self.page_ids == page_id)[0])

    def similarities(self, node: int) -> NDArray[np.float32]:
        """To each stored page."""
        ((_, block),) = self.index.similarities(np.array([node]))
        row: NDArray[np.float32] = block[0, : len(self)]
        return row

    def shared_terms(self, node: int, stored: int) -> list[Term]:
        """The heaviest, as the stored page spells them."""
        ours, theirs = self.index.vectors[node], self.index.vectors[stored]
        units, here, there = np.intersect1d(ours.hashes, theirs.hashes, True, True)
        shares = ours.weights[here] * theirs.weights[there]
        shares *= self.similarities(node)[stored] / (shares.sum() or 1)
        best = np.argsort(-shares, kind="stable")[: 3 * _TERMS]
        if not len(best):
            return []
        spellings = spell(units[best], [read_document(self._connection, int(self.page_ids[stored])).text])
        weights: dict[str, float] = {}  # a word may also be an entity and a concept
        for unit, share in zip(units[best].tolist(), shares[best].tolist(), strict=True):
            if text := spellings.get(unit):
                weights[text] = weights.get(text, 0) + share
        heaviest = sorted(weights.items(), key=lambda term: -term[1])[:_TERMS]
        return [Term(text, round(weight, 4)) for text, weight in heaviest]
