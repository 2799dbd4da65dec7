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
ENOUGH = 0.25  # the least score that is an answer
# The log odds for each of `features`, fitted by benchmarks/matching.py under the default method.
WEIGHTS = (1.6, -0.9, -0.79, -2.66, 5.87)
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
    """The counted people who have something in common with the shelf's query, and a row for each.

    A row has the logarithms of the summed similarity, of the person's pages and of the number of people,
    then whether a fact conflicts, and 1.
    """
    ids, person, sizes = np.unique(shelf.people, return_inverse=True, return_counts=True)
    evidence = np.bincount(person, shelf.similarities(len(shelf)), len(ids))
    counted = np.bincount(person, ~shelf.absent, len(ids)) > 0
    kept = counted & (evidence > 0)
    ids, query, ones = ids[kept], np.array([len(shelf)]), np.ones(np.count_nonzero(kept))
    stating = shelf.index.traits.facts[query].any()
    conflicts = [stating and bool(shelf.conflicts(query, shelf.nodes_of(id_))) for id_ in ids.tolist()]
    logs = np.log([evidence[kept] + _NO_EVIDENCE, sizes[kept], ones * (counted.sum() + _FEW)])
    return ids, np.column_stack([*logs, conflicts, ones])


def query_vector(name: str, text: str, recipe: Recipe) -> Vector:
    """From words alone, so that it needs neither the dictionary nor the NER model."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", clean(text)).splitlines())
    body = "\n".join(filter(None, lines))
    page = PageText("", "", "", body) if "body" in recipe.method.units.fields else PageText("", body, "", "")
    return vector_of(make_document("", page, read_name(name), (), TEXT_BYTES), make_recipe(recipe.method))
