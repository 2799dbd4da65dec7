"""Turn hashed units back into the words that a page used."""

from collections.abc import Sequence

import numpy as np

from namesakes.extract.tokens import Hashes, chain, tokenise

_LONGEST = 4  # tokens in a phrase


def spell(units: Hashes, texts: Sequence[str]) -> dict[int, str]:
    """Each unit's first spelling in the texts. A unit that is no word or short phrase there is left out."""
    spellings: dict[int, str] = {}
    for text in texts:
        tokens = tokenise(text)
        phrases = tokens.hashes
        for extra in range(_LONGEST):
            for first in np.flatnonzero(np.isin(phrases, units)).tolist():
                words = text[tokens.starts[first] : tokens.ends[first + extra]]
                spellings.setdefault(int(phrases[first]), " ".join(words.split()))
            phrases = chain(phrases[:-1], tokens.hashes[extra + 1 :])
    return spellings or _spell_stems(units, texts)


def _spell_stems(units: Hashes, texts: Sequence[str]) -> dict[int, str]:
    from namesakes.extract.stems import find_stems

    spellings: dict[int, str] = {}
    for text in texts:
        stems = find_stems(text)
        for at in np.flatnonzero(np.isin(stems.hashes, units)).tolist():
            spellings.setdefault(int(stems.hashes[at]), text[stems.starts[at] : stems.ends[at]])
    return spellings
