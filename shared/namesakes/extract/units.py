"""Find a document's units, and how far each is from the name."""

import numpy as np
from numpy.typing import NDArray

from namesakes.extract.document import Document
from namesakes.extract.sentences import sentence_numbers
from namesakes.extract.tokens import DIGIT, IDEOGRAPH, tokenise
from namesakes.messages import Role, Units
from namesakes.methods.recipe import Recipe

FAR = 255
MOST_UNITS = 30_000  # occurrences, the nearest first, so that a message fits any broker


def find_units(document: Document, recipe: Recipe) -> Units:
    tokens = tokenise(document.text)
    sentences = sentence_numbers(document.text, tokens.starts)
    mentions = tokens.ends.searchsorted([mention.start for mention in document.mentions], "right")
    distances = np.minimum(distances_to(sentences, sentences[mentions[mentions < len(sentences)]]), FAR)
    wanted = (tokens.ends - tokens.starts > 1) | (tokens.kinds == IDEOGRAPH)
    wanted &= ~np.isin(tokens.hashes, tokenise(document.name).hashes)
    if not recipe.method.units.numbers:
        wanted &= tokens.kinds != DIGIT
    kept = np.flatnonzero(wanted)
    if len(kept) > MOST_UNITS:
        kept = np.sort(kept[np.argsort(distances[kept], kind="stable")[:MOST_UNITS]])
    role = Role.ABOUT if any(mention.spells for mention in document.mentions) else Role.ABSENT
    return Units(tokens.hashes[kept], distances[kept].astype(np.uint8), role)


def distances_to(places: NDArray[np.intp], anchors: NDArray[np.intp]) -> NDArray[np.intp]:
    """From each place to the nearest of the ascending anchors. With none, to the start of the page."""
    if not len(anchors):
        anchors = places[:1]
    after = np.minimum(anchors.searchsorted(places), len(anchors) - 1)
    gaps: NDArray[np.intp] = abs(anchors[[after, np.maximum(after - 1, 0)],] - places).min(axis=0)
    return gaps
