"""Which of a name's people some facts describe. Nothing is stored."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namesakes.errors import Invalid
from namesakes.extract.filings import TEXT_BYTES, make_document
from namesakes.intake.message import clean
from namesakes.messages import Vector
from namesakes.methods.recipe import Recipe, make_recipe
from namesakes.query.lookup import find_name, read_name
from namesakes.query.pages import Page, read_pages
from namesakes.query.people import Person, describe
from namesakes.query.shelf import Shelf, Term
from namesakes.records import PageText
from namesakes.store.database import Database
from namesakes.store.recipes import recorded_recipe
from namesakes.weigh.vectors import vector_of

MOST_TEXT = 100_000  # characters
ENOUGH = 0.2  # the least score that is an answer
# The log odds for each of `features`, fitted by benchmarks/matching.py under the default method.
WEIGHTS = (1.22, -0.86, -1.26, -2.97, 1.55, 0.9, 5.37)
_NO_EVIDENCE, _FEW = 0.005, 5


@dataclass(frozen=True)
class Candidate:
    person: Person
    score: float  # the chance that the text is about them
    page: Page  # of theirs, the most like the text
    terms: list[Term]  # that the text shares with that page
    conflicts: list[str]  # the facts on which it differs from their pages


@dataclass(frozen=True)
class Match:
    name: str
    person_id: int | None  # None is the answer "none of them"
    candidates: list[Candidate]  # the best first, even if none is good enough


def match(db: Database, name: str, text: str, limit: int = 5) -> Match:
    if not text.strip() or len(text) > MOST_TEXT:
        raise Invalid(f"Give some facts or a text to match, of at most {MOST_TEXT:,} characters.")
    with db.read() as connection:
        row, recipe = find_name(connection, name), recorded_recipe(connection)
        if recipe is None:
            return Match(row.name, None, [])
        shelf = Shelf(connection, row.id, recipe, query_vector(row.name, text, recipe))
        query, (ids, rows) = len(shelf), features(shelf)
        scores = 1 / (1 + np.exp(-rows @ WEIGHTS))
        best = np.argsort(-scores, kind="stable")[:limit]
        similarities, candidates = shelf.similarities(query), []
        people = describe(connection, row.name, ids[best].tolist())
        for person, score in zip(people, scores[best].round(2).tolist(), strict=True):
            nodes = shelf.nodes_of(person.person_id)
            nearest = int(nodes[similarities[nodes].argmax()])
            [page] = read_pages(connection, [int(shelf.page_ids[nearest])]).values()
            terms, conflicts = shelf.shared_terms(query, nearest), shelf.conflicts(np.array([query]), nodes)
            candidates.append(Candidate(person, score, page, terms, conflicts))
    found = candidates and candidates[0].score >= ENOUGH
    return Match(row.name, candidates[0].person.person_id if found else None, candidates)


def features(shelf: Shelf) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The counted people who have something in common with the shelf's query, and a row for each."""
    query, similarities = len(shelf), shelf.similarities(len(shelf))
    ids, person, sizes = np.unique(shelf.people, return_inverse=True, return_counts=True)
    evidence = np.bincount(person, similarities, len(ids))
    standing = evidence / np.sqrt(sizes)
    counted = np.bincount(person, ~shelf.absent, len(ids)) > 0
    kept = np.flatnonzero(counted & (evidence > 0))
    vector, rows = shelf.index.vectors[query], np.empty((len(kept), len(WEIGHTS)))
    for row, at in zip(rows, kept.tolist(), strict=True):
        nodes = np.flatnonzero(person == at)
        shared, _ = shelf.index.evidence(query, int(nodes[similarities[nodes].argmax()]))
        found = vector.weights[vector.hashes.searchsorted(shared)]
        row[:] = (
            np.log(evidence[at] + _NO_EVIDENCE),
            np.log(sizes[at]),
            np.log(np.count_nonzero(counted) + _FEW),
            bool(shelf.conflicts(np.array([query]), nodes)),
            standing[at] / standing.sum(),
            # A few facts are never very similar to a whole page, but the page may have them all.
            (found @ found) / (vector.weights @ vector.weights),
            1,
        )
    return ids[kept], rows


def query_vector(name: str, text: str, recipe: Recipe) -> Vector:
    """From words alone, so that it needs neither the dictionary nor the NER model."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", clean(text)).splitlines())
    body = "\n".join(filter(None, lines))
    page = PageText("", "", "", body) if "body" in recipe.method.units.fields else PageText("", body, "", "")
    return vector_of(make_document("", page, read_name(name), (), TEXT_BYTES), make_recipe(recipe.method))
