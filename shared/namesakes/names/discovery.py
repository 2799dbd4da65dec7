"""Keep the full person names among what an entity recogniser calls a person."""

import re
from collections.abc import Iterable

from namesakes.errors import Rejected
from namesakes.names.affixes import PARTICLES, TITLES
from namesakes.names.folding import LETTER, fold, is_unspaced
from namesakes.names.lexicon import given_names, ordinary_words
from namesakes.names.name import MAX_LENGTH, Name, parse_name

MAX_WORDS = 5

_EDGES = re.compile(r"^\W+|['’][sS]?\W*$|\W+$")
_WORD = re.compile(rf"{LETTER}+(?:(?:\.?[-'’]|\.){LETTER}+)*\.?")
_PLACES = frozenset(
    ("street", "st", "road", "rd", "ave", "avenue", "blvd", "inc", "ltd", "llc", "corp", "co", "gmbh")
)


def full_names(persons: Iterable[str]) -> list[Name]:
    """One name for each identity, in the order of first appearance."""
    names: dict[str, Name] = {}
    # A recogniser often runs on into the next cell or heading, so each line is judged by itself.
    for person in dict.fromkeys(line for found in persons for line in found.split("\n")):
        try:
            name = parse_name(_EDGES.sub("", person[: MAX_LENGTH * 2]))
        except Rejected:
            continue
        if _is_full(name) and "&" not in person and ("," not in person or name.suffix):
            names.setdefault(name.key, name)
    return list(names.values())


def _is_full(name: Name) -> bool:
    if is_unspaced(name.key):
        return len(name.key) > 1
    words = name.spelling.split()
    if not 1 < len(words) <= MAX_WORDS or not all(map(_WORD.fullmatch, words)):
        return False
    if any(word.islower() and fold(word) not in PARTICLES for word in words) or words[0].islower():
        return False
    if max(map(len, name.given.split()), default=0) < 2 or max(map(len, name.family.split())) < 2:
        return False
    if words[0].isupper() and name.given not in given_names():  # an acronym
        return False
    if name.given in TITLES or name.family in _PLACES:
        return False
    ordinary = ordinary_words()
    if any(word in ordinary for word in name.middle.split() if len(word) > 1 and word not in PARTICLES):
        return False
    # An ordinary word is a credible surname only straight after a well-known given name.
    if name.family in ordinary:
        return name.given in given_names() and len(name.middle) < 2
    return name.given not in ordinary or name.given in given_names()
