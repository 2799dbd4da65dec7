"""Find a document's units, and how far each is from the name."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from namesakes.extract.bearers import match_bearers
from namesakes.extract.context import find_contexts
from namesakes.extract.distances import distances_to, nearest
from namesakes.extract.document import Document
from namesakes.extract.layout import NAME, layout_of
from namesakes.messages import Context, Role, Units
from namesakes.methods.method import UnitChoices
from namesakes.methods.recipe import Recipe, resources
from namesakes.names.mentions import Form
from namesakes.text.background import RAREST, rarity
from namesakes.text.entities import entity_spans
from namesakes.text.sentences import sentence_numbers
from namesakes.text.spans import Spans, join
from namesakes.text.tokens import DIGIT, IDEOGRAPH, Tokens, tokenise

FAR = 255
MOST_UNITS = 30_000  # occurrences, the nearest first, so that a message fits any broker
_NER_TOKENS = 1_000  # the nearest, on a page that has more within reach


def find_units(documents: Iterable[Document], recipe: Recipe) -> list[Context | Units]:
    if recipe.method.weighting.query == "nearness":
        return list(find_contexts(documents, recipe))
    return [sentence_units(document, recipe) for document in documents]


def sentence_units(document: Document, recipe: Recipe) -> Units:
    choices, weighting = recipe.method.units, recipe.method.weighting
    dictionary, ner_model, trees = resources(recipe)
    tokens = tokenise(document.text)
    sentences = sentence_numbers(document.text, tokens.starts)
    starts = [mention.start for mention in document.mentions if mention.form is not Form.OTHER]
    mentions = tokens.ends.searchsorted(starts, "right")
    mentions = mentions[mentions < len(sentences)]
    distances = np.minimum(distances_to(sentences, sentences[mentions], 1), FAR)

    own = np.isin(tokens.hashes, tokenise(document.name).hashes)
    wordlike = ((tokens.ends - tokens.starts > 1) | (tokens.kinds == IDEOGRAPH)) & ~own
    if not choices.numbers:
        wordlike &= tokens.kinds != DIGIT
    parts = [_words(document, tokens, wordlike, choices)]
    phrases = []
    if ner_model:
        near = np.zeros(len(distances), bool)
        near[nearest(distances, _NER_TOKENS)] = True
        phrases.append(entity_spans(document.text, tokens, near & (distances < weighting.dmax), ner_model))
    if dictionary:
        phrases.append(dictionary.match(tokens.hashes, np.diff(sentences, prepend=-1) == 0))
    parts += [spans.where((spans.sums(own) == 0) & (spans.sums(wordlike) > 0)) for spans in phrases]
    if trees:
        parts.append(Spans(np.full(len(mentions), NAME, np.uint64), mentions, mentions + 1))

    units = join(parts)
    units = units.where(_in_fields(document, tokens.starts[units.firsts], choices))
    units = units.where(nearest(distances[units.firsts], MOST_UNITS))
    # A phrase is on a page as often as its words would meet there by chance.
    rarities = np.minimum(units.sums(rarity(tokens.hashes) * wordlike), RAREST) * (units.hashes != NAME)
    return Units(
        units.hashes,
        distances[units.firsts].astype(np.uint8),
        rarities.astype(np.uint8),
        Role.ABOUT if any(mention.spells for mention in document.mentions) else Role.ABSENT,
        layout_of(document, tokens, units) if trees else None,
        match_bearers(document, dictionary) if dictionary else (),
    )


def _words(document: Document, tokens: Tokens, wordlike: NDArray[np.bool_], choices: UnitChoices) -> Spans:
    if choices.words == "stems":
        from namesakes.text.stems import find_stems

        stems = find_stems(document.text, numbers=choices.numbers)
        firsts = tokens.ends.searchsorted(stems.starts, "right")
        return Spans(stems.hashes, firsts, firsts + 1).where(firsts < len(wordlike))
    firsts = np.flatnonzero(wordlike & (choices.words == "plain"))
    return Spans(tokens.hashes[firsts], firsts, firsts + 1)


def _in_fields(document: Document, starts: NDArray[np.intp], choices: UnitChoices) -> NDArray[np.bool_]:
    chosen = np.array([field in choices.fields for field in ("title", "metadata", "body")])
    return chosen[np.searchsorted([document.snippet_at, document.body_at], starts, "right")]
