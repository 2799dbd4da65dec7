"""The second stage: units in, and a weighted vector out."""

from collections.abc import Sequence

from namesakes.extract.document import Document
from namesakes.messages import Extracted, Filing, Weighted
from namesakes.methods.recipe import Recipe
from namesakes.weigh.vectors import vector_of
from namesakes.weigh.weights import weigh_units


def weigh(batch: Sequence[Extracted], recipe: Recipe) -> list[Weighted]:
    return [Weighted(page.filing, recipe.fingerprint, weigh_units(page.units, recipe)) for page in batch]


def recompute(filing: Filing, recipe: Recipe) -> Weighted:
    """Make a page's vector again from its text, for a page that another recipe made."""
    return Weighted(filing, recipe.fingerprint, vector_of(Document.unpack(filing.document), recipe))
