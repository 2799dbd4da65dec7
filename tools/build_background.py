"""Write the frozen word frequencies from wordfreq's lists: python tools/build_background.py

A word gets its highest frequency in any language, so no page's language has to be known and the
common words of one language never pass for rare evidence in another.
"""

from pathlib import Path

import numpy as np
import wordfreq

from namesakes.text.background import LEVELS_PER_DECADE, short
from namesakes.text.tokens import IDEOGRAPH, tokenise

TARGET = Path(__file__).parents[1] / "shared/namesakes/data/background.npz"
LEAST = 3e-6  # outside English, which keeps every word


def frequencies(language: str) -> tuple[np.ndarray, np.ndarray]:
    """Each token's frequency, summed over the listed words that hold it."""
    words = dict(wordfreq.get_frequency_dict(language, "best" if language == "en" else "small"))
    if language == "de":  # wordfreq folds ß to ss, and the tokeniser keeps it
        words |= {word.replace("ss", "ß"): share for word, share in words.items() if "ss" in word}
    tokens = tokenise(" ".join(words))
    ends = np.cumsum([len(word) + 1 for word in words])
    shares = np.array(list(words.values()))[np.searchsorted(ends, tokens.starts, "right")]
    keys, first, which = np.unique(short(tokens.hashes), return_index=True, return_inverse=True)
    totals = np.bincount(which, shares)
    kept = (totals >= LEAST) | (language == "en") | (tokens.kinds[first] == IDEOGRAPH)
    return keys[kept], totals[kept]


if __name__ == "__main__":
    keys, shares = map(np.concatenate, zip(*map(frequencies, wordfreq.available_languages()), strict=True))
    order = np.argsort(-shares)
    keys, first = np.unique(keys[order], return_index=True)
    levels = np.round(-LEVELS_PER_DECADE * np.log10(shares[order][first])).astype(np.uint8)
    np.savez(TARGET, keys=keys, levels=levels)
    print(f"{len(keys):,} words")
