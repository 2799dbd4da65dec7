"""What counts as a letter of a name, and which letters count as the same."""

import re
import unicodedata
from functools import lru_cache

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: no space marks where a name ends.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
# The other scripts, less their digits and punctuation. Listed, as `\w` leaves out Indic vowel signs.
_LETTERS = (
    "A-Za-z\xad\xc0-\xd6\xd8-\xf6\xf8-\u02b8\u0300-\u0588\u058a-\u05bd\u05bf-\u05f2\u05f5-\u060b\u060d-\u061a"
    "\u061c-\u061e\u0620-\u065f\u066e-\u06d3\u06d5-\u0963\u0970-\u0dff\u0f00-\u0fff\u10a0-\u177f\u1800-\u1fff"
    "\u200c\u200d\u2c00-\u2dff\ua000-\uabff\ud7b0-\ud7ff\ufb00-\ufdff\ufe70-\ufefe\uff21-\uff3a\uff41-\uff5a"
    "\U00010000-\U0001efff\U00040000-\U0010ffff"
)
LETTER = f"[{_LETTERS}]"
GAP = f"[^{_LETTERS}]"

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
