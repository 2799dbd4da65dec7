"""DAEDALUS's terms: tokens in lower case, without stop words, stemmed in the page's language."""

import re
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import Stemmer
import stopwordsiso
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh3_128_digest

from namesakes.text.tokens import Hashes

# Those with both a Snowball stemmer and a stop list. The first wins a tie.
LANGUAGES = ("en", "es", "fr", "de", "it", "pt", "nl", "sv", "da", "no", "fi", "hu", "ro", "ru", "tr", "el")

_TOKEN = re.compile(
    r"""(?:[^\W\d_]{1,2}\.){2,}(?!\w)   # an abbreviation: U.S., Ph.D.
      | [A-ZÀ-ÖØ-ÞΑ-ΩА-Я]\.(?!\w)       # an initial
      | \d+(?:[.,]\d+)*                 # a number or a year
      | [\u3400-\u9fff]
      | [^\W\d_\u3400-\u9fff]+""",
    re.VERBOSE,
)


class Stems(NamedTuple):
    hashes: Hashes
    starts: NDArray[np.intp]  # offsets in the text
    ends: NDArray[np.intp]


def find_stems(text: str, *, numbers: bool = True) -> Stems:
    matches = list(_TOKEN.finditer(text))
    words = [match[0].lower() for match in matches]
    counts = Counter(words)
    language = language_of(counts)
    terms = [
        word
        for word in counts
        if language not in _stop_words().get(word, ()) and (numbers or not word[0].isdigit())
    ]
    stems = _stemmer(language).stemWords(terms)
    hashes = {term: xxh3_64_intdigest(stem.encode()) for term, stem in zip(terms, stems, strict=True)}
    kept = [match.span() for match, word in zip(matches, words, strict=True) if word in hashes]
    starts, ends = np.array(kept, np.intp).reshape(-1, 2).T
    return Stems(np.array([hashes[word] for word in words if word in hashes], np.uint64), starts, ends)


def language_of(counts: Counter[str]) -> str:
    """The language with the most stop words here. A word that several have is shared among them."""
    votes = dict.fromkeys(LANGUAGES, 0.0)
    stop_words = _stop_words()
    for word, count in counts.items():
        if len(word) > 1 and (languages := stop_words.get(word)):
            for language in languages:
                votes[language] += count / len(languages)
    return max(votes, key=votes.__getitem__)


def stems_digest() -> bytes:
    """Of the installed stop lists and stemmers."""
    return xxh3_128_digest(repr((Stemmer.version(), sorted(_stop_words().items()))).encode())


@cache
def _stop_words() -> dict[str, list[str]]:
    """Each with its languages."""
    languages = defaultdict(list)
    for language in LANGUAGES:
        for word in filter(str.isalpha, stopwordsiso.stopwords(language)):
            languages[word].append(language)
    return dict(languages)


def _stemmer(language: str) -> Stemmer.Stemmer:
    """A new one each time, as threads cannot share one."""
    return Stemmer.Stemmer("porter" if language == "en" else language, 0)
