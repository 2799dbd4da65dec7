"""The second stage: units in, and a weighted vector out."""

from collections.abc import Sequence

from namesakes.extract.document import Document
from namesakes.messages import Extracted, Filing, Weighted
from namesakes.methods.recipe import Recipe
from namesakes.weigh.vectors import vector_of
from namesakes.weigh.weights import weigh_all


def weigh(batch: Sequence[Extracted], recipe: Recipe) -> list[Weighted]:
    vectors = weigh_all([page.units for page in batch], recipe)
    return [Weighted(page.filing, recipe.fingerprint, v) for page, v in zip(batch, vectors, strict=True)]


def recompute(filing: Filing, recipe: Recipe) -> Weighted:
    """Make a page's vector again from its text, for a page that another recipe made."""
    return Weighted(filing, recipe.fingerprint, vector_of(Document.unpack(filing.document), recipe))
