"""What counts as a letter of a name, and which letters count as the same."""

import re
import unicodedata
from functools import lru_cache

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: no space marks where a name ends.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
# Spaces, digits, punctuation and symbols. Listed, as `\w` leaves out the vowel signs of Indic scripts.
_MARKS = (
    "\x00-@\\[-`{-\xac\xae-\xbf×÷\u02b9-\u02ff\u0589\u05be\u05f3\u05f4\u060c\u061b\u061f\u0660-\u066d\u06d4"
    "\u0964-\u096f\u2000-\u200b\u200e-\u2bff\u2e00-\u33ff\ud800-\uf8ff\ufe00-\ufe6f\ufeff-\uff20"
    "\uff3b-\uff40\uff5b-\uffff\U0001f000-\U0001ffff"
)
LETTER = f"[^{_MARKS}{UNSPACED}]"
GAP = f"[{_MARKS}{UNSPACED}]"

is_letter = re.compile(LETTER).match
is_unspaced = re.compile(f"[{UNSPACED}]").match

_ACCENT = re.compile("[\xad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u1dc0-\u1dff\u200c\u200d]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)  # Unicode does not decompose these


@lru_cache(maxsize=1 << 14)
def fold(word: str) -> str:
    """The letters in lower case and without accents."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed).translate(_PLAIN))
