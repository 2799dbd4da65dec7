"""Turn hashed units back into the words that a page used."""

from collections.abc import Iterator, Sequence

import numpy as np

from namesakes.text.tokens import Hashes, chain, tokenise

_LONGEST = 4  # tokens in a phrase


def spell(units: Hashes, texts: Sequence[str]) -> dict[int, str]:
    """Each unit's first spelling in the texts. A unit that is no word or short phrase there is left out."""
    spellings: dict[int, str] = {}
    wanted = np.append(np.sort(units), ~np.uint64(0))
    for text in texts:
        tokens = tokenise(text)
        for extra, phrases in _phrases(tokens.hashes):
            firsts = np.flatnonzero(wanted[wanted.searchsorted(phrases)] == phrases)
            found, earliest = np.unique(phrases[firsts], return_index=True)
            for unit, first in zip(found.tolist(), firsts[earliest].tolist(), strict=True):
                words = text[tokens.starts[first] : tokens.ends[first + extra]]
                spellings.setdefault(unit, " ".join(words.split()))
    return spellings or _spell_stems(units, texts)


def _phrases(words: Hashes) -> Iterator[tuple[int, Hashes]]:
    """The hash of the phrase that starts at each token, after how many more tokens it spans."""
    phrases = words
    for extra in range(_LONGEST):
        yield extra, phrases
        phrases = chain(phrases[:-1], words[extra + 1 :])
    yield 2, chain(words[:-2], words[2:])  # a pair may skip a word, as in "University of Ohio"


def _spell_stems(units: Hashes, texts: Sequence[str]) -> dict[int, str]:
    from namesakes.text.stems import find_stems

    spellings: dict[int, str] = {}
    for text in texts:
        stems = find_stems(text)
        for at in np.flatnonzero(np.isin(stems.hashes, units)).tolist():
            spellings.setdefault(int(stems.hashes[at]), text[stems.starts[at] : stems.ends[at]])
    return spellings
