"""Tell when a name that a text spells is probably only a part of somebody's longer name."""

from namesakes.names.forms import Mention, Target
from namesakes.names.lexicon import common_given_names, common_surnames
from namesakes.names.words import Word, after, before

# Bearers of these have a second surname, which they mostly leave out. So have those whose name ends in -ez.
_HISPANIC = """
acosta aguilar castillo castro chavez costa cruz delgado ferreira flores garcia garza guerrero gutierrez
guzman herrera luna medina mejia mendoza molina morales moreno munoz navarro oliveira ortega ortiz pena
pereira ramos reyes rios rivera rojas romero ruiz salazar santiago santos silva soto souza torres valencia
vargas vega
"""
_TWO_SURNAMES = frozenset(_HISPANIC.split())
_ALSO_SURNAMES = frozenset(
    ("allen", "howard", "kelly", "lee", "lewis", "martin", "nelson", "russell", "ryan", "scott", "taylor")
)  # common given names that are as often surnames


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
    if left.gap == ", " and left.is_namelike and left.text.isupper() and text.startswith(" (", mention.end):
        return True  # an index: "MATHIS, ANN BAKER (1856-1915)"
    if mention.suffix or not target.given or target.stem in _TWO_SURNAMES or target.stem.endswith("ez"):
        return False
    right = after(text, mention.end)
    if _is_further_surname(text, right):
        return True
    if left.gap != ", " or left.key in common_given_names() or not left.is_namelike:
        return False
    earlier = before(text, left.start)
    alone = earlier.gap != " " and not earlier.is_initial and not earlier.gap.startswith(("-", "'", "’"))
    return alone and left.key in common_surnames() and (right.gap != " " or right.key == "and")


def _is_further_surname(text: str, word: Word) -> bool:
    if word.gap != " ":  # a pedigree numbers its generations, as in "Ann Baker6 Pipes"
        return word.gap[:-1].isdigit() and word.gap[-1] == " " and word.text.istitle()
    if not word.is_namelike:
        return False
    beyond = after(text, word.end)
    goes_on = beyond.gap == " " and beyond.text[:1].isupper()
    if word.key in common_surnames():
        return not (goes_on and word.is_given_name)  # or the next person starts here
    # An unknown word may also be a headline's verb, an acronym or the start of an employer's name.
    return not (goes_on or word.text.isupper() or word.key.endswith(("ed", "ing")))
