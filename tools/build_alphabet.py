"""Write the tokeniser's table of characters: python tools/build_alphabet.py

Every stored hash depends on it, so run build_background.py afterwards.
"""

import unicodedata
from pathlib import Path

import numpy as np

from namesakes.text.tokens import DIGIT, IDEOGRAPH, LOWER, SEPARATOR, UPPER

TARGET = Path(__file__).parents[1] / "shared/namesakes/data/alphabet.npz"
UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC")
STROKED = str.maketrans("øłđħı", "oldhi")  # Unicode does not decompose these


def kind(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Nd":
        return DIGIT
    if category[0] not in "LM":
        return SEPARATOR
    if unicodedata.name(character, "").startswith(UNSPACED):
        return IDEOGRAPH
    return UPPER if category in ("Lu", "Lt") else LOWER


def fold(character: str) -> int:
    base, *marks = unicodedata.normalize("NFKD", character.casefold())
    plain = base.casefold()[0] if all(map(unicodedata.combining, marks)) else character.lower()[0]
    return min(ord(plain.translate(STROKED)), 0xFFFF)


if __name__ == "__main__":
    plane = [chr(point) for point in range(1 << 16)]
    np.savez_compressed(
        TARGET,
        folded=np.array([fold(character) for character in plane], np.uint16),
        kind=np.array([kind(character) for character in plane], np.uint8),
    )
