"""Stored pages' vectors, made again from their text."""

from collections.abc import Iterable

from namesakes.extract.document import Document
from namesakes.extract.units import find_units
from namesakes.messages import Vector
from namesakes.methods.recipe import Recipe
from namesakes.weigh.weights import weigh_all


def vectors_of(documents: Iterable[Document], recipe: Recipe) -> list[Vector]:
    return weigh_all(find_units(documents, recipe), recipe)


def vector_of(document: Document, recipe: Recipe) -> Vector:
    return vectors_of([document], recipe)[0]
