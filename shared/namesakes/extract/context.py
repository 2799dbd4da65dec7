"""The tokens near a name and how each stands to it, which is what the default method weighs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namesakes.concepts.descriptions import match_bearers
from namesakes.extract.distances import distances_to, nearest
from namesakes.extract.document import Document
from namesakes.extract.entities import entity_spans
from namesakes.extract.excerpt import Excerpt, excerpt_of
from namesakes.extract.facts import find_facts
from namesakes.extract.spans import Spans, join
from namesakes.extract.tokens import DIGIT, IDEOGRAPH, LOWER, Hashes, Tokens, tokenise
from namesakes.intake.urls import host
from namesakes.messages import Context, Role, Traits
from namesakes.methods.recipe import Recipe, resources
from namesakes.names.mentions import Form
from namesakes.names.name import parse_name

LONG_LINE = 180  # characters: a shorter line is more likely a menu, a label or an entry in a list
_MOST_TOKENS = 20_000  # so that a message fits any broker
_FARTHEST, _FARTHEST_IN_HEAD = 2500, 200  # characters
_NER_TOKENS = 80  # the nearest
_PROSE, _AROUND = 6, 12  # running text has six lower-case words within twelve tokens of the name


def find_context(document: Document, recipe: Recipe) -> Context:
    excerpt = excerpt_of(document)
    tokens = tokenise(excerpt.text).first(_MOST_TOKENS)
    head = tokens.starts.searchsorted(excerpt.body_at)

    to_mention = distances_to(tokens.starts, excerpt.in_body, excerpt.body_at)
    to_mention[:head] = np.minimum(
        distances_to(tokens.starts[:head], excerpt.in_head, -_FARTHEST), _FARTHEST_IN_HEAD
    )
    to_name = to_mention
    if len(excerpt.named) < len(excerpt.in_body):
        to_name = np.minimum(distances_to(tokens.starts, excerpt.named), _FARTHEST)
        to_name[:head] = to_mention[:head]

    ends = np.array(excerpt.line_ends())
    lines = ends.searchsorted(tokens.starts, "right")
    line_lengths = np.minimum(ends, LONG_LINE)
    line_lengths[1:] = np.minimum(ends[1:] - ends[:-1], LONG_LINE)
    line_lengths[ends <= excerpt.body_at] = LONG_LINE
    line_mentions = np.zeros(len(ends), bool)
    line_mentions[ends.searchsorted(excerpt.in_head[::2] + excerpt.in_body[::2], "right")] = True

    own, name = _name_tokens(document.name)
    lengths = np.minimum(tokens.ends - tokens.starts, 255)
    wordlike = (lengths > 1) | (tokens.kinds == IDEOGRAPH)
    prose = _in_prose(excerpt.in_body[::2] if document.body else excerpt.in_head[::2], tokens, wordlike, ends)
    wordlike &= (tokens.hashes != own[:, None]).all(axis=0)
    if not recipe.method.units.numbers:
        wordlike &= tokens.kinds != DIGIT

    facts, several = find_facts(document)
    dictionary = resources(recipe).dictionary
    return Context(
        tokens.hashes,
        tokens.kinds,
        (lengths * wordlike).astype(np.uint8),
        to_name.astype(np.uint16),
        to_mention.astype(np.uint16),
        lines.astype(np.uint16),
        line_lengths.astype(np.uint8),
        line_mentions,
        _phrases(excerpt, tokens, lines, to_mention, recipe),
        name,
        _role(document, prose, several),
        Traits(_site(document), prose, several, facts),
        match_bearers(document, tokenise(document.text), dictionary) if dictionary else (),
    )


@lru_cache(maxsize=1024)
def _name_tokens(spelling: str) -> tuple[Hashes, Hashes]:
    """Those of the given and the family name, and the first and last of them. A middle name is evidence."""
    name = parse_name(spelling)
    hashes = tokenise(f"{name.given} {name.family}").hashes
    return hashes, hashes[[0, -1]] if len(hashes) else hashes


def _site(document: Document) -> int:
    """On a site that bears the name, what the pages have in common is evidence, so each stands alone."""
    site = host(document.url).removeprefix("www.")
    own = parse_name(document.name).family.replace(" ", "") in site
    return xxh3_64_intdigest((document.url if own else site).encode())


def _in_prose(starts: list[int], tokens: Tokens, wordlike: NDArray[np.bool_], ends: NDArray[np.intp]) -> bool:
    running = ((tokens.kinds == LOWER) | (tokens.kinds == IDEOGRAPH)) & wordlike
    for start in starts:
        line = ends.searchsorted(start, "right")
        first, at, last = tokens.starts.searchsorted(
            (ends[line - 1] if line else 0, start, ends[line])
        ).tolist()
        if np.count_nonzero(running[max(first, at - _AROUND) : min(last, at + 2 + _AROUND)]) >= _PROSE:
            return True
    return False


def _role(document: Document, prose: bool, several: bool) -> Role:
    named = [m for m in document.mentions if m.spells or m.form is Form.INITIAL]
    if not named:
        return Role.ABSENT
    titled = named[0].start < document.snippet_at
    return Role.ABOUT if (prose or titled) and not several else Role.LISTED


def _phrases(
    excerpt: Excerpt, tokens: Tokens, lines: NDArray[np.intp], distances: NDArray[np.intp], recipe: Recipe
) -> tuple[Hashes, NDArray[np.uint16], NDArray[np.uint16]] | None:
    dictionary, ner_model, _ = resources(recipe)
    found: list[Spans] = []
    if dictionary:
        found.append(dictionary.match(tokens.hashes, np.diff(lines, prepend=-1) == 0))
    if ner_model:
        near = np.zeros(len(distances), bool)
        near[nearest(distances, _NER_TOKENS)] = True
        found.append(entity_spans(excerpt.text, tokens, near, ner_model))
    if not found:
        return None
    spans = join(found)
    return spans.hashes, spans.firsts.astype(np.uint16), spans.ends.astype(np.uint16)
