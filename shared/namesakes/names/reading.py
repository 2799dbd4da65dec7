"""Decide, from the words around a surname, whom a text means by it."""

import re
from enum import StrEnum

from msgspec import Struct

from namesakes.names.affixes import GENERATIONS, PARTICLES, TITLES
from namesakes.names.folding import APOSTROPHES, HYPHENS, is_unspaced
from namesakes.names.lexicon import given_names, is_everyday_word
from namesakes.names.name import Name
from namesakes.names.nicknames import other_forms
from namesakes.names.words import Word, after, before

MAX_FORENAMES = 6  # words before a surname, initials and particles included

_JOINS = HYPHENS | APOSTROPHES
_SPACES = frozenset((" ", "\n"))
_STOPS = frozenset((".", ". ", ".\n", ".-"))
_COMMAS = frozenset((", ", ",", ",\n", " , "))
_ASIDE_ENDS = frozenset(('" ', "” ", "' ", "’ ", ") "))
_ASIDE_STARTS = frozenset((' "', " “", " '", " ‘", " (", '. "', ". “", ". ("))
_LINKS = _SPACES | _JOINS | _ASIDE_ENDS | _ASIDE_STARTS
_ABBREVIATIONS = TITLES | {"wm", "chas", "geo", "thos", "robt", "jas", "benj", "edw", "saml", "st", "md"}
_SUFFIX = re.compile(r",? ?(?<=[, ])((?i:[js]n?r)|I[IV]|III|2nd|3rd|(?:Jun|Sen)ior(?! ?\w))(?![\w-])")
_HANGUL = re.compile("[\uac00-\ud7af]{2}")


class Form(StrEnum):
    """How a text refers to a name, the surest first."""

    NAME = "name"
    NICKNAME = "nickname"
    ALIAS = "alias"
    INITIAL = "initial"  # "J. Smith", "Smith, J."
    SURNAME = "surname"
    OTHER = "other"  # the surname with another given name


_SPELLING = frozenset((Form.NAME, Form.NICKNAME, Form.ALIAS))


class Mention(Struct, frozen=True, array_like=True):
    start: int  # offsets in characters
    end: int
    form: Form
    middle: str = ""  # folded names or initials, parted by spaces
    suffix: str = ""  # jr, sr, ii, iii or iv

    @property
    def spells(self) -> bool:
        return self.form in _SPELLING


class Reader:
    """Reads the occurrences of one name's surname."""

    def __init__(self, name: Name) -> None:
        self._given = name.given.replace(" ", "")
        self._forms = dict.fromkeys(other_forms(self._given), Form.NICKNAME) | {self._given: Form.NAME}
        self._middles = frozenset(name.middle.split())
        self._particles = [word for word in name.family.split()[:-1] if word in PARTICLES]
        self._surname_is_given_name = name.family in given_names()

    def read(self, text: str, start: int, end: int) -> Mention | None:
        """The mention whose surname is `text[start:end]`, if it is one."""
        if is_unspaced(text, start):  # of these scripts, only Korean shows where a word starts
            return None if start and _HANGUL.match(text, start - 1) else Mention(start, end, Form.NAME)
        left, right = before(text, start), after(text, end)
        if right.gap in HYPHENS and right.gap != "–" and right.is_namelike:
            return None
        lower = text[start:end].islower()
        if not self._given:
            return None if lower else Mention(start, end, Form.NAME)
        chain = _chain(text, left, lower)
        if chain and (mention := self._given_first(text, chain, end, right, lower)):
            return mention
        if lower or (left.gap in _JOINS and left.key not in self._middles and left.text[:1].isupper()):
            return None
        if chain and (mention := self._with_forename(text, chain, start, end, right)):
            return mention
        if mention := self._surname_first(text, left, start, end, right):
            return mention
        if right.gap == " " and right.is_namelike and left.key not in TITLES:  # Howard in "Howard Stern"
            return None
        return _mention(text, start, end, Form.SURNAME)

    def _given_first(
        self, text: str, chain: list[Word], end: int, right: Word, lower: bool
    ) -> Mention | None:
        """ "John Smith", "John F. Smith", "Jack Smith"."""
        for at in range(len(chain)):
            form, count = self._given_name(chain[at::-1])
            if not form:
                continue
            first, last, middles = chain[at], chain[at - count + 1], chain[: at - count + 1][::-1]
            if lower and (not first.text.islower() or is_everyday_word(first.key)):
                continue
            if not self._are_middles(last, middles, lower):
                continue
            previous = chain[at + 1] if at + 1 < len(chain) else before(text, first.start)
            if self._is_part_of_more(text, previous, chain[: at + 1], right):
                continue
            named = [word.key for word in middles if word.gap not in _ASIDE_ENDS]
            return _mention(text, first.start, end, form, named)
        return None

    def _given_name(self, words: list[Word]) -> tuple[Form | None, int]:
        """The form of the given name that the words begin with, and how many words it takes."""
        joined = ""
        for count, word in enumerate(words, 1):
            joined += word.key
            if joined == self._given:
                return Form.NAME, count
            if not self._given.startswith(joined):
                break
        return self._forms.get(words[0].key), 1

    def _are_middles(self, given: Word, middles: list[Word], lower: bool) -> bool:
        if given.gap in _JOINS and not (middles and middles[0].key in self._middles):
            return False  # "Mary-Jane Smith", "John's Smith"
        unknown = [word for word in middles if word.key not in self._middles]
        if not unknown:
            return True
        if unknown[-1] is middles[-1] and (middles[-1].gap in _JOINS or middles[-1].key in PARTICLES):
            return False  # another surname: "O'Smith", "Jones-Smith", "van Smith"
        names = [
            word
            for word in unknown
            if len(word.key) > 1 and word.key not in PARTICLES and word.gap not in _ASIDE_ENDS
        ]
        if not names:
            return True
        if lower or any("\n" in word.gap for word in (given, *middles)):
            return all(word.is_given_name for word in names) and len(middles) == 1 and given.gap == " "
        if not all(word.is_namelike or _is_initials(word) for word in names):
            return False
        # Two names in a row, as in "John Brown Mary Smith" or "John Brown M. Smith", are not one.
        return names[0] is middles[-1] or (len(names) < 3 and names[0].is_given_name)

    def _is_part_of_more(self, text: str, previous: Word, forenames: list[Word], right: Word) -> bool:
        """Whether the words belong to a longer name, or to two names that stand side by side."""
        if previous.gap in _JOINS and previous.gap != "–" and previous.is_namelike:
            return True
        if previous.gap == " " and previous.is_given_name:  # "Paul Thomas Baker", unless Paul is a surname
            earlier = before(text, previous.start)
            if not (earlier.gap == " " and earlier.is_given_name):
                return True
        following = right.gap == " " and right.is_namelike
        if any("\n" in word.gap for word in forenames):
            if following or (right.gap in _COMMAS and right.is_given_name):
                return True
            if previous.is_namelike and previous.gap in (" ", ", "):
                return True
            if previous.is_namelike and right.is_namelike and previous.gap == right.gap == "\n":
                return self._surname_is_given_name or not forenames[-1].is_given_name
        if not self._surname_is_given_name:
            return False
        if following and not _is_initials(right):  # "Michael Howard Jones", unless a new name starts there
            beyond = after(text, right.end)
            return not (right.is_given_name and beyond.gap == " " and beyond.text[:1].isupper())
        return False

    def _with_forename(
        self, text: str, chain: list[Word], start: int, end: int, right: Word
    ) -> Mention | None:
        """ "J. Smith", "Mary Smith"."""
        names: list[Word] = []
        for word in chain:
            if "\n" in word.gap or not (word.is_initial or word.is_namelike or word.is_given_name):
                break
            if word.is_initial or word.is_given_name or _is_initials(word) or not names:
                names.insert(0, word)
            else:
                break
        if not names or (names[0].text in ("A", "I") and names[0].gap == " "):
            return None
        first = names[0]
        letters = [*first.key] if _is_initials(first) else [first.key]
        if letters[0] == self._given[0]:
            return _mention(text, first.start, end, Form.INITIAL, letters[1:] + [w.key for w in names[1:]])
        if all(word.key in self._middles for word in names):  # "García Márquez"
            return self._surname_first(text, before(text, first.start), first.start, end, right) or _mention(
                text, first.start, end, Form.SURNAME
            )
        if not (first.is_initial or first.is_given_name) and right.gap in _COMMAS:
            mention = self._surname_first(text, before(text, first.start), start, end, right)
            if mention and mention.spells and _is_initials(first):
                return mention
        return _mention(text, first.start, end, Form.OTHER)

    def _surname_first(self, text: str, left: Word, start: int, end: int, right: Word) -> Mention | None:
        """ "Smith, John F.", "SMITH John", "Smith, J.", "Smith JF"."""
        suffix = _SUFFIX.match(text, end)
        if suffix:
            right = after(text, suffix.end() + text.startswith(".", suffix.end()))
        if not right.text or right.text[0].islower():
            return None
        abbreviated = right.is_initial or (_is_initials(right) and right.key not in self._forms)
        capitals = text[start:end].isupper() and not right.text.isupper()
        if not (right.gap in _COMMAS or (right.gap == " " and (abbreviated or capitals))):
            return None
        if right.key in TITLES and right.key not in self._forms:
            right = after(text, right.end)
        words = [right]
        following = after(text, right.end)
        while len(words) < MAX_FORENAMES and self._continues(words, following):
            words.append(following)
            following = after(text, following.end)
        last = words[-1]
        form, count = self._given_name(words)
        if last.is_initial and following.gap in _JOINS:  # "Smith, John O'Hara"
            return None
        if following.is_namelike and (following.gap == " " or (last.is_initial and following.gap == ". ")):
            if not (abbreviated and right.gap == ", " and not following.is_given_name):
                return None  # "Smith, John Brown" names John Brown
        if form:
            if self._is_list(text, left, words, following) or (
                len(words) > count and words[count].gap in _JOINS and words[count].key not in self._middles
            ):
                return None
            middles = [word.key for word in words[count:]]
        elif abbreviated and (following.gap[:1] != " " or right.text not in ("A", "I")):
            letters = [*right.key, *(word.key for word in words[1:])]
            form, middles = (Form.INITIAL, letters[1:]) if letters[0] == self._given[0] else (Form.OTHER, [])
        elif right.is_given_name:
            form, middles = Form.OTHER, []
        else:
            return None
        stop = last.end + (last.is_initial and text.startswith(".", last.end))
        mention = _mention(text, start, stop, form, middles)
        return (
            Mention(start, stop, form, mention.middle, GENERATIONS[suffix[1].lower()]) if suffix else mention
        )

    def _continues(self, words: list[Word], word: Word) -> bool:
        """Whether the word is one more forename after "Surname, Given"."""
        if not (word.gap == " " or word.gap in HYPHENS or (word.gap in _STOPS and words[-1].is_initial)):
            return False
        if word.is_initial:
            return "\n" not in word.gap
        if word.key in self._middles or self._given.startswith("".join(w.key for w in (*words, word))):
            return bool(word.key)
        return word.is_given_name and len(words) == 1 and not words[0].is_initial

    def _is_list(self, text: str, left: Word, forenames: list[Word], following: Word) -> bool:
        """Whether "Baker, Thomas" is two items, as in "Lee, Baker, Thomas" or "Baker, Thomas and Lee"."""
        if len(forenames) > 1:
            return False
        if left.gap in _COMMAS and left.is_namelike and "\n" not in left.gap:
            earlier = before(text, left.start)
            return not (left.is_given_name and earlier.gap in _COMMAS and not earlier.is_given_name)
        if following.key == "and":
            following = after(text, following.end)
        elif following.gap not in (" & ", ", "):
            return False
        beyond = after(text, following.end)
        named = beyond.gap in (" ", ", ", ". ") and (beyond.is_initial or beyond.is_namelike)
        if following.is_given_name and beyond.gap != " " and self._surname_is_given_name:
            return True
        return following.is_namelike and not named and following.gap != ", "


def _chain(text: str, word: Word, lower: bool) -> list[Word]:
    """The words that could be forenames, from the surname backwards."""
    chain: list[Word] = []
    while word.text and len(chain) < MAX_FORENAMES:
        stopped = word.gap in _STOPS and (len(word.key) == 1 or word.key in _ABBREVIATIONS)
        if not (word.gap in _LINKS or stopped):
            break
        if word.text.islower() and not lower and word.key not in PARTICLES:
            head = before(text, word.start)
            if not (head.gap in _JOINS and head.text[:1].isupper()):  # not the "moon" of "Ki-moon"
                break
        chain.append(word)
        word = before(text, word.start)
    return chain


def _is_initials(word: Word) -> bool:
    """As in "JF Smith"."""
    return 1 < len(word.key) < 4 and word.text.isupper() and word.key not in given_names()


def _mention(text: str, start: int, end: int, form: Form, middles: list[str] | None = None) -> Mention:
    middle = " ".join(middles) if middles else ""
    if suffix := _SUFFIX.match(text, end):
        return Mention(start, suffix.end(), form, middle, GENERATIONS[suffix[1].lower()])
    return Mention(start, end, form, middle)
