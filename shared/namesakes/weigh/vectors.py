"""A stored page's vector, made again from its text."""

from namesakes.extract.document import Document
from namesakes.extract.units import find_units
from namesakes.messages import Vector
from namesakes.methods.recipe import Recipe
from namesakes.weigh.weights import weigh_units


def vector_of(document: Document, recipe: Recipe) -> Vector:
    return weigh_units(find_units(document, recipe), recipe)
