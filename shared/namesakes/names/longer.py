"""Tell when a name that a text spells is probably only a part of somebody's longer name."""

import re

from namesakes.names.affixes import TITLES
from namesakes.names.forms import Mention, Target
from namesakes.names.lexicon import common_given_names, common_surnames
from namesakes.names.words import Word, after, before

_ALSO_SURNAMES = frozenset(
    ("allen", "howard", "kelly", "lee", "lewis", "martin", "nelson", "russell", "ryan", "scott", "taylor")
)  # common given names that are as often surnames
_YEARS = re.compile(r" \(\D{0,3}\d")
_ANCESTORS = re.compile(r"(\d), [^\d,()]{1,40}(\d)")


def is_part_of_longer_name(target: Target, text: str, mention: Mention) -> bool:
    """As Ann Baker is of "Sarah Ann Baker", "Ann Baker Mathis" and "Mathis, Ann Baker"."""
    opening = after(f" {text[mention.start : mention.end]}", 0).key
    if opening == mention.middle.partition(" ")[0] and opening not in target.middles | target.openings:
        return True
    left = before(text, mention.start)
    if left.gap == " " and left.is_namelike:  # "Andrew David Paul Brown", "Coretta Scott King"
        earlier = before(text, left.start)
        alone = not (earlier.gap == " " and earlier.text[:1].isupper())
        forename = left.key in common_given_names() and (alone or left.key not in _ALSO_SURNAMES)
        if forename or (alone and target.given in _ALSO_SURNAMES):
            return True
    if left.gap in ('" ', "” ") and left.is_given_name:  # 'Patricia "Trish" Ann Baker'
        return True
    if left.gap == ", " and left.is_namelike and left.text.isupper() and _YEARS.match(text, mention.end):
        return True  # an index: "MATHIS, ANN BAKER (1856-1915)"
    if mention.suffix or not target.given or target.has_second_surname:
        return False
    right = after(text, mention.end)
    if _is_further_surname(target, text, left, right) or _is_ancestor(text, left, mention.end):
        return True
    if right.gap == "\n" and "\n" in text[mention.start : mention.end]:  # three cells of a table
        return target.has_doubtful_surname and right.is_namelike and right.text.istitle()
    return _follows_surname(target, text, left, right)


def _is_further_surname(target: Target, text: str, left: Word, word: Word) -> bool:
    if word.gap != " ":  # a pedigree numbers its generations, as in "Ann Baker6 Pipes"
        return word.gap[:-1].isdigit() and word.gap[-1] == " " and word.text.istitle()
    beyond = after(text, word.end)
    goes_on = beyond.gap == " " and beyond.text[:1].isupper()
    if not word.is_namelike:  # "Ann Baker Corn", but not "The Ann Baker Story" or "Ann Baker Speaks Out"
        headline = goes_on or not left.end or (left.gap == " " and left.text[0].isupper())
        return (
            word.text[0].isupper() and word.key in common_surnames() and not (headline or word.key in TITLES)
        )
    if word.key in common_surnames():  # unless the next person starts here
        return target.has_doubtful_surname or not (goes_on and word.is_given_name)
    # An unknown word may also be a headline's verb, an acronym or the start of an employer's name.
    acronym = word.text.isupper() and not (target.has_doubtful_surname and len(word.key) > 4)
    return not (goes_on or acronym or word.key.endswith(("ed", "ing")))


def _is_ancestor(text: str, left: Word, end: int) -> bool:
    """A pedigree lists only forenames, and counts down: "Lena6 Cottrell (Ann Baker5, James4)"."""
    line = _ANCESTORS.match(text, end)
    if not line or int(line[1]) != int(line[2]) + 1:
        return False
    return left.gap in (" (", f"{int(line[1]) + 1}, ")


def _follows_surname(target: Target, text: str, left: Word, right: Word) -> bool:
    """As in "Mathis, Ann Baker"."""
    if left.gap != ", " or left.key in common_given_names() or not left.is_namelike:
        return False
    earlier = before(text, left.start)
    if earlier.gap == " " or earlier.is_initial or earlier.gap.startswith(("-", "'", "’")):
        return False
    if left.key in common_surnames():
        return right.gap != " " or right.key == "and"
    # An unknown word may be a place or an adverb, so the rest must look like an entry in a register.
    if right.gap == ", " and right.is_given_name:  # a spouse
        return after(text, right.end).gap != " " or after(text, right.end).is_initial
    return target.has_doubtful_surname and right.gap in ("", ", ", "\n") and not right.text.islower()
