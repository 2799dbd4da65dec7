"""The tokens near a name and how each stands to it, which is what the default method weighs."""

import re
from bisect import bisect
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namesakes.extract.bearers import match_bearers
from namesakes.extract.distances import distances_to, nearest
from namesakes.extract.document import Document
from namesakes.extract.excerpt import Excerpt, excerpt_of
from namesakes.extract.facts import find_facts
from namesakes.intake.urls import host
from namesakes.messages import Context, Role, Traits
from namesakes.methods.recipe import Recipe, Resources, resources
from namesakes.names.mentions import Form
from namesakes.names.name import parse_name
from namesakes.text.entities import entity_spans
from namesakes.text.spans import Spans, join
from namesakes.text.tokens import DIGIT, IDEOGRAPH, LOWER, UPPER, Hashes, Tokens, tokenise

LONG_LINE = 180  # characters: a shorter line is more likely a menu, a label or an entry in a list
_MOST_TOKENS = 20_000  # so that a message fits any broker
_FARTHEST, _FARTHEST_IN_HEAD = 2500, 50  # characters; all of a title or snippet is near the name
_APART = 1 << 20  # puts the head out of the body's reach
_NER_TOKENS = 30  # the nearest
_PROSE, _AROUND = 6, 12  # running text has six lower-case words within twelve tokens of the name
_COUNTRY_DOMAIN = re.compile(r"\.(?:com?|org?|net?|ac|edu|go[bv]?)\.[a-z]{2}$")  # such as .co.uk


def find_context(document: Document, recipe: Recipe) -> Context:
    excerpt = excerpt_of(document)
    tokens = tokenise(excerpt.text).first(_MOST_TOKENS)
    to_name, to_mention = _distances(excerpt, tokens)

    edges = excerpt.line_edges()
    bounds = np.array(edges)
    first_tokens = tokens.starts.searchsorted(bounds)
    lines = np.arange(len(edges) - 1, dtype=np.uint16).repeat(first_tokens[1:] - first_tokens[:-1])
    line_lengths = np.minimum(bounds[1:] - bounds[:-1], LONG_LINE).astype(np.uint8)
    line_lengths[: bisect(edges, excerpt.body_at) - 1] = LONG_LINE
    line_mentions = np.zeros(len(line_lengths), bool)
    line_mentions[[bisect(edges, at) - 1 for at in excerpt.in_head[::2] + excerpt.in_body[::2]]] = True

    own, ends_of_name = _name_tokens(document.name)
    foreign = (tokens.hashes != own).all(axis=0)
    lengths = np.minimum(tokens.ends - tokens.starts, 255).astype(np.uint8)
    wordlike = lengths > 1
    if np.count_nonzero(unspaced := (tokens.kinds == IDEOGRAPH) & foreign):
        # Such a character is a word together with the next.
        wordlike[:-1] |= unspaced[:-1] & unspaced[1:] & (tokens.ends[:-1] == tokens.starts[1:])
    if not recipe.method.units.numbers:
        wordlike &= tokens.kinds != DIGIT

    facts, several = find_facts(document)
    first = next((m for m in document.mentions if m.spells or m.form is Form.INITIAL), None)
    role = Role.LISTED if first else Role.ABSENT
    if first and not several and (first.start < document.snippet_at or _in_prose(excerpt, tokens, edges)):
        role = Role.ABOUT
    used = resources(recipe)
    return Context(
        tokens.hashes,
        tokens.kinds,
        lengths * (wordlike & foreign),
        to_name,
        to_mention,
        lines,
        line_lengths,
        line_mentions,
        _phrases(excerpt, tokens, lines, to_mention, foreign, used),
        ends_of_name,
        role,
        Traits(_site(document), several, facts),
        match_bearers(document, tokenise(document.text), used.dictionary) if used.dictionary else (),
    )


def _distances(excerpt: Excerpt, tokens: Tokens) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    """To the nearest mention that is more than a surname, and to the nearest of any kind."""
    head, places = tokens.starts.searchsorted(excerpt.body_at), tokens.starts.copy()
    places[:head] -= _APART
    in_head = [at - _APART for at in excerpt.in_head]

    def to(in_body: list[int]) -> NDArray[np.uint16]:
        distances = distances_to(places, in_head + (in_body or [excerpt.body_at]))
        distances[:head] = np.minimum(distances[:head], _FARTHEST_IN_HEAD)
        return np.asarray(np.minimum(distances, _FARTHEST), np.uint16)

    to_mention = to(excerpt.in_body)
    return to(excerpt.named) if len(excerpt.named) < len(excerpt.in_body) else to_mention, to_mention


@lru_cache(maxsize=1024)
def _name_tokens(spelling: str) -> tuple[Hashes, Hashes]:
    """Those of the given and family name, as a column, and the first and last. A middle name is evidence."""
    name = parse_name(spelling)
    hashes = tokenise(f"{name.given} {name.family}").hashes
    return hashes[:, None], hashes[[0, -1]] if len(hashes) else np.zeros(2, np.uint64)


def _site(document: Document) -> int:
    """Subdomains share a template. On the person's own site that is evidence, so each page stands alone."""
    name, address = parse_name(document.name), host(document.url)
    family, labels = name.family.replace(" ", ""), address.split(".")
    if family in labels or (family in address and name.given in address):
        site = document.url
    else:
        site = ".".join(labels[-3 if _COUNTRY_DOMAIN.search(address) else -2 :])
    return xxh3_64_intdigest(site.encode())


def _in_prose(excerpt: Excerpt, tokens: Tokens, edges: list[int]) -> bool:
    running = (tokens.kinds == IDEOGRAPH) | ((tokens.kinds == LOWER) & (tokens.ends - tokens.starts > 1))
    for start in (excerpt.in_body or excerpt.in_head)[::2]:
        line = bisect(edges, start)
        first, at, last = tokens.starts.searchsorted((edges[line - 1], start, edges[line])).tolist()
        if np.count_nonzero(running[max(first, at - _AROUND) : min(last, at + 2 + _AROUND)]) >= _PROSE:
            return True
    return False


def _phrases(
    excerpt: Excerpt,
    tokens: Tokens,
    lines: NDArray[np.uint16],
    distances: NDArray[np.uint16],
    foreign: NDArray[np.bool_],
    used: Resources,
) -> tuple[Hashes, NDArray[np.uint16], NDArray[np.uint16]] | None:
    """The concepts and entities that begin with a capital and hold no word of the name."""
    found: list[Spans] = []
    if used.dictionary:
        found.append(used.dictionary.match(tokens.hashes, np.diff(lines, prepend=-1) == 0))
    if used.ner_model:
        near = np.zeros(len(distances), bool)
        near[nearest(distances.astype(np.intp), _NER_TOKENS)] = True
        found.append(entity_spans(excerpt.text, tokens, near, used.ner_model))
    if not found:
        return None
    spans = join(found)
    spans = spans.where((tokens.kinds[spans.firsts] == UPPER) & (spans.sums(~foreign) == 0))
    return spans.hashes, spans.firsts.astype(np.uint16), spans.ends.astype(np.uint16)
