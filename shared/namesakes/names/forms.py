"""A mention, and the name that it is judged against."""

import re
from enum import StrEnum
from itertools import accumulate

from msgspec import Struct

from namesakes.names.affixes import GENERATIONS
from namesakes.names.lexicon import common_given_names
from namesakes.names.name import Name
from namesakes.names.nicknames import other_forms
from namesakes.names.words import Word

SUFFIX = re.compile(
    r"(?:, ?| )((?i:[js]n?r|(?:jun|sen)ior(?! \w))|I[IV]|III|(?:2nd|3rd)(?! \w))(?![\w-])"
    r"(?!\.? (?:Vice|VP|Director|Manager|Engineer|Editor|Analyst|Research|Software|Consultant|High)\b)"
)
# Bearers of these have a second surname, which they mostly leave out. So have those whose name ends in -ez.
_HISPANIC = """
acosta aguilar castillo castro chavez costa cruz delgado ferreira flores garcia garza guerrero gutierrez
guzman herrera luna medina mejia mendoza molina morales moreno munoz navarro oliveira ortega ortiz pena
pereira ramos reyes rios rivera rojas romero ruiz salazar santiago santos silva soto souza torres valencia
vargas vega
"""
_TWO_SURNAMES = frozenset(_HISPANIC.split())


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


class Target:
    """What is looked for around one name's surname."""

    def __init__(self, name: Name) -> None:
        self.given = name.given.replace(" ", "")
        self.forms = dict.fromkeys(other_forms(self.given), Form.NICKNAME) | {self.given: Form.NAME}
        self.openings = {*self.forms, *accumulate(self.given)}  # "Xiaoming" may be written "Xiao-Ming"
        self.middles = frozenset(name.middle.split())
        self.stem = name.stem
        self.particles = name.family.removesuffix(self.stem).split()
        self.has_doubtful_surname = name.family in common_given_names()
        self.has_second_surname = self.stem in _TWO_SURNAMES or self.stem.endswith("ez")

    def given_name(self, words: list[Word]) -> tuple[Form | None, int]:
        """The form of the given name that the words begin with, and how many words it takes."""
        joined = ""
        for count, word in enumerate(words, 1):
            joined += word.key
            if joined == self.given:
                return Form.NAME, count
        return self.forms.get(words[0].key), 1

    def by_initial(self, words: list[Word]) -> tuple[Form, str]:
        """The form and the middle names of forenames that do not spell the given name."""
        first, *rest = [*words[0].key] if words[0].is_initials else [words[0].key]
        if first != self.given[0]:
            return Form.OTHER, ""
        return Form.INITIAL, " ".join(rest + [word.key for word in words[1:]])


def with_suffix(text: str, start: int, end: int, form: Form, middle: str = "") -> Mention:
    """The mention from `start` to `end`, taking in a "Jr." that follows."""
    if suffix := SUFFIX.match(text, end):
        return Mention(start, suffix.end(), form, middle, GENERATIONS[suffix[1].lower()])
    return Mention(start, end, form, middle)
