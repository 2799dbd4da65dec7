"""Read a person's name as users write it."""

import re
import unicodedata

from msgspec import Struct

from namesakes.errors import Rejected
from namesakes.names.affixes import DEGREES, DOUBTFUL_DEGREES, GENERATIONS, PARTICLES, TITLES
from namesakes.names.folding import LETTER, UNSPACED, fold, is_unspaced
from namesakes.names.lexicon import given_names

MAX_LENGTH = 200

_PLAIN = re.compile("[A-Z][a-z]+ [A-Z][a-z]+")
_PART = re.compile(f"(?:{LETTER}|[0-9{UNSPACED}])+")
_ASIDE = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|["“„«][^"“”«»]*["“”»]|(?<= )['‘][^ ]+['’](?= )""")
_WORD = re.compile(r"""[^\s"“”„«»()\[\]_*]+""")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1a\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_RUN_ON = re.compile(r"\.(?=[^\W\d_]{3})")  # as in "J.Smith"
_NO_NAME = re.compile("[\x1b@<>{}=|;\ud800-\udfff\ufffd]|://")
PLACEHOLDERS = frozenset(("n/a", "#n/a", "none", "null", "nan", "unknown", "undefined"))


class Name(Struct, frozen=True):
    """The four parts are folded, with a space for each hyphen or apostrophe. A mononym is a family name."""

    given: str
    middle: str
    family: str
    suffix: str  # jr, sr, ii, iii, iv or ""
    spelling: str  # for display: as sent, but given name first and without titles
    key: str  # the identity: the given and the family name, each closed up, with a space between

    @property
    def stem(self) -> str:
        """The family name without its particles."""
        words = self.family.split()
        while len(words) > 1 and words[0] in PARTICLES:
            del words[0]
        return " ".join(words)


def parse_name(text: str) -> Name:
    if len(text) > MAX_LENGTH:
        raise Rejected("name too long", f"{len(text):,} characters; the limit is {MAX_LENGTH}")
    if _PLAIN.fullmatch(text):  # most names; the general way gives the same, ten times slower
        given, family = (key := text.lower()).split()
        return Name(given, "", family, "", text, key)
    words, suffix = _arrange(text)
    # Whoever reads the spelling must arrive at the same name, so it is read until nothing changes.
    spelling = text
    while spelling != (spelling := " ".join(words + suffix)):
        words, suffix = _arrange(spelling)
    if len(spelling) > MAX_LENGTH:
        raise Rejected("name too long", f"{len(spelling):,} characters; the limit is {MAX_LENGTH}")
    given, middle, family = _divide([_parts(word) for word in words])
    key = f"{given.replace(' ', '')} {family.replace(' ', '')}".lstrip()
    return Name(given, middle, family, GENERATIONS[_bare(suffix[0])] if suffix else "", spelling, key)


def _arrange(text: str) -> tuple[list[str], list[str]]:
    """The name's words with the given name first, and its generational suffix if it has one."""
    clean = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("，", ",").replace("،", ",")
    if _NO_NAME.search(clean) or clean.strip().lower() in PLACEHOLDERS:
        raise Rejected("not a name", repr(text))
    clean = _RUN_ON.sub(". ", clean)
    clauses = _clauses(_ASIDE.sub(" ", clean)) or _clauses(clean)
    suffix: list[str] = []
    shouted = clean.isupper()
    for clause in reversed(clauses):
        while clause and sum(map(len, clauses)) > 2 and (len(clause) > 1 or clause is not clauses[0]):
            if _bare(clause[-1]) in GENERATIONS:
                suffix = [clause[-1]]
            elif not _is_degree(clause, clauses, shouted):
                break
            clause.pop()
    for clause in clauses:
        while clause and sum(map(len, clauses)) > 2 and _bare(clause[0]) in TITLES:
            if len(clause) == 1 and clause is clauses[0]:  # the surname in "Bishop, Mary Ann"
                break
            del clause[0]
    clauses = [clause for clause in clauses if clause]
    if len(clauses) > 2:
        raise Rejected("not a name", f"{text!r} looks like a list; give each name by itself")
    words = _given_first(clauses) if clauses else []
    if not any(character.isalpha() for word in words for character in _bare(word)):
        raise Rejected("not a name", repr(text))
    return words, suffix


def _clauses(text: str) -> list[list[str]]:
    clauses = ([word for word in _WORD.findall(clause) if _parts(word)] for clause in text.split(","))
    return [clause for clause in clauses if clause]


def _is_degree(clause: list[str], clauses: list[list[str]], shouted: bool) -> bool:
    """Whether the clause ends in a degree: "Ann Lee MA" and "ANN LEE, MA" do, "ANN LEE MA" does not."""
    word = clause[-1]
    if len(clauses[0]) == 1 and clause is clauses[1] and len(clause) == 1:  # the initials in "Lee, J.D., Jr."
        return False
    if _bare(word) not in DOUBTFUL_DEGREES:
        return _bare(word) in DEGREES
    set_off = len(clause) == 1 and (word.isupper() or word.islower() or len(clauses) > 2)
    return set_off or "." in word[:-1] or (word.isupper() and not shouted)


def _given_first(clauses: list[list[str]]) -> list[str]:
    words = clauses[0]
    if len(clauses) == 2:
        if is_unspaced(words[0]):
            return words + clauses[1]
        family, given = clauses
    else:  # official lists write "DUPONT Marie"
        count = next((at for at, word in enumerate(words) if not word.isupper()), 0)
        family, given = words[:count], words[count:]
        if not family or not _is_capital_surname(family[-1]) or not all(map(str.istitle, given)):
            return words
    # Capitals in their new places would be read as a surname or a degree.
    if not family[-1].isupper() and any(word.isupper() and _is_capital_surname(word) for word in given):
        given = [word.title() for word in given]
    if _bare(family[-1]) in DOUBTFUL_DEGREES and not all(map(str.isupper, given)):
        family = [word.title() for word in family]
    return given + family


def _is_capital_surname(word: str) -> bool:
    bare = _bare(word)
    initials = "." in word or len(bare) < 3 or not set(bare) & set("aeiouy")
    return not initials and bare not in given_names() and bare not in TITLES


def _divide(words: list[str]) -> tuple[str, str, str]:
    """The given, middle and family names among folded words."""
    whole = "".join(words).replace(" ", "")
    if all(map(is_unspaced, whole)):
        return "", "", whole
    cut = len(words) - 1
    while cut > 1 and words[cut - 1] in PARTICLES:
        cut -= 1
    before, family = words[:cut], " ".join(words[cut:])
    # "F. Scott Fitzgerald" goes by Scott, and "J. K. Rowling" by both initials.
    spelled = [at for at, word in enumerate(before) if max(map(len, word.split())) > 1]
    if not spelled:
        return " ".join(before), "", family
    return before[spelled[0]], " ".join(before[spelled[0] + 1 :]), family


def _parts(word: str) -> str:
    if word.isascii() and word.isalpha():
        return word.lower()
    parts = _PART.findall(unicodedata.normalize("NFKC", word.replace("´", "'")))
    return " ".join(_PART.findall(unicodedata.normalize("NFC", " ".join(map(fold, parts)))))


def _bare(word: str) -> str:
    return _parts(word).replace(" ", "")
