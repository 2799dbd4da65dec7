"""A labelled page rewritten as another kind of text, so that the scorer meets more kinds."""

import random
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from namesakes.cluster.measures import details_of
from namesakes.extract.document import Document, whole_words
from namesakes.extract.filings import TEXT_BYTES, make_document
from namesakes.messages import Details, Vector
from namesakes.names.name import parse_name
from namesakes.records import PageText
from namesakes.text.background import idf
from namesakes.text.tokens import tokenise
from namesakes.weigh.words import LEAST_IDF

_WORD = re.compile(r"[^\W\d_]{3,}")
_BEFORE, _SNIPPET = 60, 170  # characters of a search result: before the name, and in all
_TOPIC_WORDS = 300
_REWORDED = 60_000  # characters of a body


def as_search_result(document: Document) -> Document:
    title, snippet, _ = _fields(document)
    first = next((m for m in document.mentions if m.spells and m.start >= document.body_at), None)
    if first and not snippet:
        start = max(document.body_at, first.start - _BEFORE)
        start, end = whole_words(document.text, start, start + _SNIPPET, first.start, first.end)
        snippet = document.text[start:end].strip()
    return _rewritten(document, title, snippet, "")


def in_lower_case(document: Document) -> Document:
    return _rewritten(document, *(field.lower() for field in _fields(document)))


def topic_words(documents: Iterable[Document], chance: random.Random) -> list[str]:
    """The words of a made-up topic: a draw from the documents' own, with the commoner mostly first."""
    counts = Counter(word for each in documents for word in set(_WORD.findall(each.text[:5000])))
    words = sorted((word for word in counts if _is_plain(word)), key=lambda word: (-counts[word], word))
    ranks = {int(min(len(words), 10_000) * chance.random() ** 2.5) for _ in range(_TOPIC_WORDS)}
    return [words[rank] for rank in sorted(ranks, key=lambda r: r * chance.lognormvariate(0, 1.5)) if words]


def on_one_topic(document: Document, topic: list[str], share: float) -> Document:
    """Replace a share of the vocabulary by a topic's words, so that strangers have much in common.

    Under one name a word always becomes the same word, so what one person's pages shared they still do.
    """
    own = document.name.lower().split()

    def reword(found: re.Match[str]) -> str:
        word = found[0]
        draw, rank = divmod(crc32(f"{word} {document.name}".encode()), 4096)
        if draw % 1000 >= 1000 * share or word in own or not topic or not _is_plain(word):
            return word
        return topic[int((len(topic) + 1) ** (rank / 4096)) - 1]  # by Zipf's law

    return _rewritten(document, *(_WORD.sub(reword, field[:_REWORDED]) for field in _fields(document)))


def retold(vector: Vector, chance: random.Random) -> Vector:
    """The page as another site might have written it: some of its units give way to words of its own."""
    random_state, details = np.random.default_rng(chance.getrandbits(64)), details_of(vector)
    share = chance.uniform(0.3, 0.6)

    def reworded(hashes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
        others = np.frombuffer(random_state.bytes(hashes.nbytes), hashes.dtype)
        return np.unique(
            np.where(random_state.random(len(hashes)) < share, others, hashes), return_index=True
        )

    (units, kept), (words, kept_words) = reworded(vector.hashes), reworded(details.page_words)
    columns = details.beside[kept], details.rarities[kept], details.flags[kept]
    return replace(
        vector,
        hashes=units,
        weights=vector.weights[kept],
        traits=replace(vector.traits, site=chance.getrandbits(64)),
        echoes=np.zeros(len(units), np.uint32),
        details=Details(*columns, words, details.page_weights[kept_words]),
    )


@lru_cache(maxsize=1 << 17)
def _is_plain(word: str) -> bool:
    return word.islower() and bool(idf(tokenise(word).hashes).max(initial=0) > LEAST_IDF)


def _fields(document: Document) -> tuple[str, str, str]:
    title = document.text[: document.snippet_at]
    snippet = document.text[document.snippet_at : document.description_at]
    return title.strip(), snippet.strip(), document.body


def _rewritten(document: Document, title: str, snippet: str, body: str) -> Document:
    text = PageText(title, snippet, "", body)
    return make_document(document.url, text, parse_name(document.name), (), TEXT_BYTES)
