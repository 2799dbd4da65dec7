"""Compare the words near a name with what its disambiguation page says of each bearer."""

from functools import lru_cache

import numpy as np

from namesakes.concepts.dictionary import Dictionary
from namesakes.extract.document import Document
from namesakes.messages import Bearers
from namesakes.names.name import parse_name
from namesakes.text.background import idf
from namesakes.text.tokens import Hashes, tokenise

_REACH = 300  # characters from a mention
_KEPT = 5


def match_bearers(document: Document, dictionary: Dictionary) -> Bearers:
    """The best bearers, each with the summed IDF of their words that are here. One word alone is chance."""
    described = _described(dictionary, document.name)
    if not described:
        return ()
    tokens = tokenise(document.text)
    near = np.zeros(len(tokens.hashes), bool)
    for mention in document.mentions:
        if mention.spells:
            near[slice(*tokens.starts.searchsorted([mention.start - _REACH, mention.end + _REACH]))] = True
    here = set(tokens.hashes[near].tolist())
    scores = []
    for article, words in described:
        shared = [weight for word, weight in words if word in here]
        if len(shared) > 1:
            scores.append((article, round(sum(shared), 2)))
    return tuple(sorted(scores, key=lambda score: (-score[1], score[0]))[:_KEPT])


@lru_cache(maxsize=256)
def _described(dictionary: Dictionary, name: str) -> list[tuple[str, list[tuple[int, float]]]]:
    own = tokenise(name).hashes
    listing = dictionary.bearers(parse_name(name).key)
    return [(article, _weighed(f"{article} {description}", own)) for article, description in listing]


def _weighed(text: str, own: Hashes) -> list[tuple[int, float]]:
    words = np.setdiff1d(tokenise(text).hashes, own)
    # A year is unknown to the word list, and would otherwise outweigh all the rest.
    weights = np.minimum(idf(words), 5)
    return list(zip(words[weights > 0].tolist(), weights[weights > 0].tolist(), strict=True))
