"""The tokens near a name and how each stands to it, which is what the default method weighs."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, starmap, zip_longest

import numpy as np
from numpy.typing import NDArray

from namesakes.batching import batches
from namesakes.extract.bearers import match_bearers
from namesakes.extract.distances import nearest
from namesakes.extract.document import Document
from namesakes.extract.excerpt import excerpt_of, story_of
from namesakes.extract.facts import find_facts
from namesakes.extract.positions import Excerpts
from namesakes.extract.sites import site_of
from namesakes.messages import Context, Passage, Role, Traits
from namesakes.methods.recipe import Recipe, Resources, resources
from namesakes.names.commonness import commonness
from namesakes.names.mentions import Form
from namesakes.names.name import parse_name
from namesakes.text.entities import entity_spans
from namesakes.text.spans import Spans, join
from namesakes.text.tokens import DIGIT, IDEOGRAPH, UPPER, Hashes, Tokens, tokenise

_CHARACTERS, _PAGES = 40_000, 256  # read at once, so that the arrays stay in the processor's cache
_NER_TOKENS = 30  # the nearest


def find_contexts(documents: Iterable[Document], recipe: Recipe) -> Iterator[Context]:
    """A page's context is the same in any company."""
    pages = ((document, excerpt_of(document)) for document in documents)
    for batch in batches(pages, lambda page: len(page[1].text), _CHARACTERS, _PAGES):
        yield from _contexts([page[0] for page in batch], Excerpts([page[1] for page in batch]), recipe)


def _contexts(documents: list[Document], excerpts: Excerpts, recipe: Recipe) -> Iterator[Context]:
    tokens, used = excerpts.tokens, resources(recipe)
    foreign = _foreign(tokens, documents, excerpts.page_tokens)
    lengths = _unit_lengths(tokens, foreign, recipe.method.units.numbers)
    (to_name, to_mention), lines = excerpts.distances(), excerpts.token_lines()
    line_lengths, line_mentions = excerpts.line_lengths(), excerpts.line_mentions()

    for document, story, in_prose, its, its_lines in zip(
        documents,
        _stories(documents, recipe),
        excerpts.in_prose(),
        _slices(excerpts.page_tokens),
        _slices(excerpts.page_lines),
        strict=True,
    ):
        facts, several = find_facts(document)
        phrases = None
        if used.dictionary or used.ner_model:
            phrases = _phrases(
                excerpts.text, tokens.where(its), lines[its], to_mention[its], foreign[its], used
            )
        yield Context(
            tokens.hashes[its],
            tokens.kinds[its],
            lengths[its],
            to_name[its],
            to_mention[its],
            lines[its],
            line_lengths[its_lines],
            line_mentions[its_lines],
            phrases,
            story,
            _role(document, several, in_prose),
            Traits(site_of(document.name, document.url), several, facts, commonness(document.name)),
            match_bearers(document, used.dictionary) if used.dictionary else (),
        )


def _stories(documents: list[Document], recipe: Recipe) -> list[Passage]:
    texts = [story_of(each, recipe.method.weighting.nearness.page_characters) for each in documents]
    tokens = tokenise("\n".join(texts))
    edges = tokens.starts.searchsorted(np.cumsum([0, *(len(text) + 1 for text in texts)]))
    lengths = _unit_lengths(tokens, _foreign(tokens, documents, edges), recipe.method.units.numbers)
    return [Passage(tokens.hashes[its], tokens.kinds[its], lengths[its]) for its in _slices(edges)]


def _foreign(tokens: Tokens, documents: list[Document], edges: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each token is no word of its page's name. `edges` has each page's first token."""
    names = (_name_tokens(document.name) for document in documents)
    own = np.array(list(zip_longest(*names, fillvalue=0)), np.uint64)
    return np.asarray((own.repeat(np.diff(edges), axis=1) != tokens.hashes).all(axis=0))


def _slices(edges: NDArray[np.intp]) -> Iterator[slice]:
    return starmap(slice, pairwise(edges.tolist()))


def _unit_lengths(tokens: Tokens, foreign: NDArray[np.bool_], numbers: bool) -> NDArray[np.uint8]:
    lengths = np.minimum(tokens.ends - tokens.starts, 255).astype(np.uint8)
    wordlike = lengths > 1
    if np.count_nonzero(unspaced := (tokens.kinds == IDEOGRAPH) & foreign):
        # Such a character is a word together with the next.
        wordlike[:-1] |= unspaced[:-1] & unspaced[1:] & (tokens.ends[:-1] == tokens.starts[1:])
    if not numbers:
        wordlike &= tokens.kinds != DIGIT
    return np.asarray(lengths * (wordlike & foreign))


def _role(document: Document, several: bool, in_prose: bool) -> Role:
    first = next((m for m in document.mentions if m.spells or m.form is Form.INITIAL), None)
    if not first:
        return Role.ABSENT
    return Role.ABOUT if not several and (first.start < document.snippet_at or in_prose) else Role.LISTED


@lru_cache(maxsize=1024)
def _name_tokens(spelling: str) -> list[int]:
    """Those of the given and family name. A middle name is evidence."""
    name = parse_name(spelling)
    return tokenise(f"{name.given} {name.family}").hashes.tolist() or [0]


def _phrases(
    text: str,
    tokens: Tokens,
    lines: NDArray[np.uint16],
    distances: NDArray[np.uint16],
    foreign: NDArray[np.bool_],
    used: Resources,
) -> tuple[Hashes, NDArray[np.uint16], NDArray[np.uint16]]:
    """The concepts and entities that begin with a capital and hold no word of the name."""
    found: list[Spans] = []
    if used.dictionary:
        found.append(used.dictionary.match(tokens.hashes, np.diff(lines, prepend=-1) == 0))
    if used.ner_model:
        near = np.zeros(len(distances), bool)
        near[nearest(distances.astype(np.intp), _NER_TOKENS)] = True
        found.append(entity_spans(text, tokens, near, used.ner_model))
    spans = join(found)
    spans = spans.where((tokens.kinds[spans.firsts] == UPPER) & (spans.sums(~foreign) == 0))
    return spans.hashes, spans.firsts.astype(np.uint16), spans.ends.astype(np.uint16)
