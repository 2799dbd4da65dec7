"""Which of a name's people some facts describe. Nothing is stored."""

import unicodedata
from dataclasses import dataclass

import numpy as np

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
_ENOUGH = 0.05


@dataclass(frozen=True)
class Candidate:
    person: Person
    score: float
    page: Page  # of theirs, the most like the text
    terms: list[Term]  # that the text shares with that page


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
        shelf = Shelf(connection, row.id, recipe, _vector(row.name, text, recipe))
        similarities = shelf.similarities(len(shelf))
        best: dict[int, int] = {}
        for node in np.argsort(-similarities, kind="stable").tolist():
            if similarities[node] > 0:
                best.setdefault(int(shelf.people[node]), node)
        ids = list(best)[:limit]
        candidates = []
        for person in describe(connection, row.name, ids):
            node = best[person.person_id]
            page_id = int(shelf.page_ids[node])
            page = read_pages(connection, [page_id])[page_id]
            candidates.append(
                Candidate(
                    person, round(float(similarities[node]), 3), page, shelf.shared_terms(len(shelf), node)
                )
            )
    found = candidates and candidates[0].score >= _ENOUGH
    return Match(row.name, candidates[0].person.person_id if found else None, candidates)


def _vector(name: str, text: str, recipe: Recipe) -> Vector:
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", clean(text)).splitlines())
    page = PageText("", "", "", "\n".join(filter(None, lines)))
    return vector_of(make_document("", page, read_name(name), (), TEXT_BYTES), make_recipe(recipe.method))
