"""Decide, from the words around a surname, whom a text means by it."""

import re

from namesakes.names.affixes import PARTICLES, TITLES
from namesakes.names.folding import fold, is_unspaced
from namesakes.names.forms import Form, Mention, Target, with_suffix
from namesakes.names.inverted import particles_last, surname_first
from namesakes.names.lexicon import is_everyday_word
from namesakes.names.words import COMMAS, HYPHENS, JOINS, MAX_FORENAMES, STOPS, Word, after, before

_ASIDE_ENDS = frozenset(('" ', "” ", "' ", "’ ", ") "))  # as in 'John "Jack" Smith'
_ASIDE_STARTS = frozenset((' "', " “", " '", " ‘", " (", '. "', ". “", ". ("))
_LINKS = JOINS | _ASIDE_ENDS | _ASIDE_STARTS | {" ", "\n"}
_ABBREVIATIONS = TITLES | {"wm", "chas", "geo", "thos", "robt", "jas", "benj", "edw", "saml", "md"}
_ADDRESS = re.compile(r"[\w.]{0,30}+@\w")
_HANGUL = re.compile("[\uac00-\ud7af]{2}")


def read(target: Target, text: str, start: int, end: int) -> Mention | None:
    """The mention whose surname is `text[start:end]`, if it is one."""
    surname = text[start:end]
    if not target.given and is_unspaced(surname):  # of these scripts, only Korean shows where a word starts
        return None if start and _HANGUL.match(text, start - 1) else Mention(start, end, Form.NAME)
    hyphened = text[end : end + 1] in HYPHENS and not target.has_second_surname
    if hyphened and (right := after(text, end)).gap in HYPHENS and right.is_namelike:
        return None  # "Smith-Jones"
    if _ADDRESS.match(text, end):
        return None
    lower = surname.islower()
    if not target.given:
        return None if lower else Mention(start, end, Form.NAME)
    left = before(text, start)
    if target.particles and fold(surname) == target.stem:
        return None if left.key in PARTICLES else particles_last(target, text, start, end)
    forenames: list[Word] = []
    word = left
    while len(forenames) < MAX_FORENAMES and _may_be_forename(text, word, lower):
        forenames.insert(0, word)
        previous = before(text, word.start)
        if word.key in target.openings and (found := _spelled(target, text, previous, forenames, end, lower)):
            return found
        word = previous
    if lower or (left.gap in JOINS and left.text[:1].isupper() and left.key not in target.middles):
        return None
    return _unspelled(target, text, left, forenames, start, end)


def _may_be_forename(text: str, word: Word, lower: bool) -> bool:
    gap = word.gap
    if gap not in _LINKS and not (gap in STOPS and (len(word.key) == 1 or word.key in _ABBREVIATIONS)):
        return False
    if lower or not word.text.islower():
        return True
    return word.key in PARTICLES or text[word.start - 1 : word.start] in JOINS  # the "moon" of "Ki-moon"


def _spelled(
    target: Target, text: str, previous: Word, forenames: list[Word], end: int, lower: bool
) -> Mention | None:
    """As in "John Smith", "John F. Smith" and "Jack Smith"."""
    form, count = target.given_name(forenames)
    first, middles = forenames[0], forenames[count:]
    if not form or first.text.islower() != lower or (lower and is_everyday_word(first.key)):
        return None
    if first.gap in _ASIDE_ENDS and previous.key in target.forms:  # the name starts before "Jack"
        return None
    if forenames[count - 1].gap in JOINS and not (middles and middles[0].key in target.middles):
        return None  # "Mary-Jane Smith" for Mary, "John's Smith"
    if previous.gap in JOINS and previous.is_given_name:  # "Mary-Jane Smith" for Jane
        return None
    gaps = {word.gap for word in forenames}
    if gaps & _ASIDE_STARTS and not gaps & _ASIDE_ENDS:  # "Gary Paulsen (Jackson Press)"
        return None
    broken = text.find("\n", first.end, end) >= 0
    if middles and not _are_middles(target, middles, lower or broken or form is Form.NICKNAME):
        return None
    if broken and _is_two_entries(target, previous, forenames, after(text, end)):
        return None
    if target.has_doubtful_surname and _runs_on(text, first, end):
        return None
    names = [word.key for word in middles if word.gap not in _ASIDE_ENDS]
    if previous.gap == " " and previous.is_given_name and _starts_name(text, previous):
        # "Roy Thomas Baker" spells Thomas Baker, and Roy tells him from others as a middle name does.
        first, names = previous, [previous.key, *names]
    return with_suffix(text, first.start, end, form, " ".join(names))


def _are_middles(target: Target, middles: list[Word], wary: bool) -> bool:
    """`wary` allows no unknown name: in lower case, across lines or after a nickname, it is seldom one."""
    last = middles[-1]
    if last.key not in target.middles and (last.gap in JOINS or last.key in PARTICLES):
        return False  # another surname: "O'Smith", "Jones-Smith", "van Smith"
    names = [
        word
        for word in middles
        if len(word.key) > 1
        and not (word.key in target.middles or word.key in PARTICLES or word.gap in _ASIDE_ENDS)
    ]
    if not names:
        return True
    if wary or not all(word.is_namelike for word in names) or (last.is_initials and len(names) > 1):
        return False
    # Two names in a row, as in "John Brown Mary Smith" or "John Brown M. Smith", are not one.
    return names[0] is last or (len(names) < 3 and names[0].is_given_name)


def _is_two_entries(target: Target, previous: Word, forenames: list[Word], right: Word) -> bool:
    """Whether a line break inside the name parts two entries of a list."""
    if (right.gap == " " and right.is_namelike) or (right.gap in COMMAS and right.is_given_name):
        return True
    if previous.gap == "\n" and previous.is_given_name and target.has_doubtful_surname:
        return True
    if not previous.is_namelike:
        return forenames[0].key == target.stem  # a heading, and the first entry under it
    if previous.gap == right.gap == "\n" and right.is_namelike:
        # Cells that run surname, given name, surname, given name, or a column of given names.
        return target.has_doubtful_surname or right.is_given_name or not forenames[0].is_given_name
    return previous.gap in (" ", ", ")


def _runs_on(text: str, first: Word, end: int) -> bool:
    """Whether the surname is only a middle name, as Howard is in "Michael Howard Jones"."""
    right = after(text, end)
    if right.gap != " " or not right.is_namelike or right.text.isupper() != first.text.isupper():
        return False
    beyond = after(text, right.end)
    return not (right.is_given_name and beyond.gap == " " and beyond.text[:1].isupper())  # the next person


def _starts_name(text: str, word: Word) -> bool:
    earlier = before(text, word.start)
    return not (earlier.gap in (" ", ". ") and (earlier.is_namelike or earlier.is_initial))


def _unspelled(
    target: Target, text: str, left: Word, forenames: list[Word], start: int, end: int
) -> Mention | None:
    """As in "J. Smith", "Mary Smith", "Smith, John" and "Smith"."""
    names: list[Word] = []
    for word in reversed(forenames):
        sure = word.is_initial or word.is_initials or word.is_given_name or word.key in target.middles
        if "\n" in word.gap or not (sure or (not names and word.is_namelike)):
            break
        names.insert(0, word)
    if names and all(word.key in target.middles and not word.is_initial for word in names):
        start, left = names[0].start, before(text, names[0].start)  # the surname is "García Márquez"
    elif names and not (names[0].text in ("A", "I") and names[0].gap == " "):
        return with_suffix(text, names[0].start, end, *target.by_initial(names))
    right = after(text, end)
    if right.text[:1].islower():
        return Mention(start, end, Form.SURNAME)
    if mention := surname_first(target, text, left, start, end, right):
        return mention
    if right.gap == " " and right.is_namelike and left.key not in TITLES:  # Howard in "Howard Stern"
        return None
    return with_suffix(text, start, end, Form.SURNAME)
