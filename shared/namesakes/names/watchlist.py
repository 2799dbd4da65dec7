"""Find which of many names a text spells."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, product

import ahocorasick
from msgspec import Struct

from namesakes.names.affixes import PARTICLES
from namesakes.names.forms import Target
from namesakes.names.name import Name, parse_name
from namesakes.names.nicknames import names_called, other_forms
from namesakes.names.reading import read
from namesakes.names.views import Views, surname_spellings

_BEFORE, _AFTER = 48, 24  # how many characters from a surname a given name is looked for
_FEW = 8  # up to this many cues are kept in a tuple, a fraction of a set's size


class Watched(Struct, frozen=True):
    name: Name
    external_id: str = ""  # the user's own; two rows may share a name and differ in this
    aliases: tuple[Name, ...] = ()


class Watchlist:
    """Surnames in an automaton. Names stay strings, and are parsed only when a text comes close to one."""

    def __init__(self, rows: Iterable[tuple[str, str, Sequence[str]]]) -> None:
        """`rows` are a name's key, its spelling and its aliases. Rows with one key count as one name."""
        self._spellings: dict[str, str] = {}
        self._aliases: dict[str, tuple[str, ...]] = {}
        self._owners: dict[str, tuple[str, ...]] = {}  # by an alias's key
        cues: dict[str, list[str]] = defaultdict(list)
        for key, spelling, aliases in rows:
            self._spellings[key] = min(spelling, self._spellings.get(key, spelling))
            _add_cues(cues, key, spelling)
            if aliases:
                self._aliases[key] = tuple(sorted({*self._aliases.get(key, ()), *aliases}))
            for alias in aliases:
                alias_key = parse_name(alias).key
                self._owners[alias_key] = (*self._owners.get(alias_key, ()), key)
                _add_cues(cues, alias_key, alias)
        self._spaced, self._unspaced = ahocorasick.Automaton(), ahocorasick.Automaton()
        while cues:
            surname, words = cues.popitem()
            automaton = self._spaced if surname[0] == " " else self._unspaced
            automaton.add_word(
                surname, (len(surname), tuple(words) if len(words) <= _FEW else frozenset(words))
            )
        self._spaced.make_automaton()
        self._unspaced.make_automaton()

    def __len__(self) -> int:
        return len(self._spellings)

    def names_in(self, text: str) -> list[Watched]:
        """The watched names that the text spells, by name, nickname or alias, in the order of their keys."""
        found: dict[str, Watched] = {}
        for key, start, end in self._candidates(Views(text)):
            for owner in self._bearers(key):
                if owner in found:
                    continue
                watched = self._watched(owner)
                names = (name for name in (watched.name, *watched.aliases) if name.key == key)
                if any(
                    (mention := read(_target(name), text, start, end)) and mention.spells for name in names
                ):
                    found[owner] = watched
        return [found[key] for key in sorted(found)]

    def resolve(self, name: Name) -> Watched | None:
        """The watched name that is this one or has it as an alias. An alias of several names is nobody's."""
        middle = name.middle.replace(" ", "")
        given, _, family = name.key.rpartition(" ")
        # "Jean Luc Picard" and "Ana Ruiz Vega" may be on the list with hyphens.
        for key in (name.key, f"{given}{middle} {family}", f"{given} {middle}{family}"):
            if key in self._spellings:
                return self._watched(key)
            if len(owners := set(self._owners.get(key, ()))) == 1:
                return self._watched(owners.pop())
        return None

    def _bearers(self, key: str) -> tuple[str, ...]:
        owners = self._owners.get(key, ())
        return (key, *owners) if key in self._spellings else owners

    def _watched(self, key: str) -> Watched:
        return _parse(self._spellings[key], self._aliases.get(key, ()))

    def _candidates(self, views: Views) -> Iterator[tuple[str, int, int]]:
        """Keys that the words around a surname could make up, with the surname's place in the text."""
        if len(self._spaced):
            view = views.spaced
            folded = view.text
            for end, (length, cues) in self._spaced.iter(folded):
                start = end - length + 2
                near = folded[start - _BEFORE if start > _BEFORE else 0 : end + _AFTER].split()
                if "" in cues or not set(near).isdisjoint(cues):
                    family, span = folded[start:end].replace(" ", ""), view.span(start, end)
                    for given, particles in product(_given_names(near, cues), _particles(near)):
                        yield f"{given} {particles}{family}".lstrip(), *span
        if len(self._unspaced):
            view = views.unspaced
            for end, (length, _) in self._unspaced.iter(view.text):
                start = end + 1 - length
                yield view.text[start : end + 1], *view.span(start, end + 1)


def _add_cues(cues: dict[str, list[str]], key: str, spelling: str) -> None:
    """Note, under each spelling of the surname, the words of which one must stand near it."""
    given, _, family = key.rpartition(" ")
    words = [sys.intern(given), *other_forms(given)]
    if spelling.lower() == key and spelling.istitle() and spelling.isascii():
        surnames = {f" {family} "}  # most names are this plain, and parsing them would treble the time
    else:
        name = parse_name(spelling)
        surnames = surname_spellings(name)
        if " " in name.given:
            words.append(sys.intern(name.given.split()[0]))
        elif 1 < len(given) < 4 and spelling[:2].isupper():  # "JK" may be written "J. K."
            words.append(given[0])
    for surname in surnames:
        cues[surname] += words


def _given_names(near: list[str], cues: Collection[str]) -> set[str]:
    """What the cues among the words may stand for: themselves, a formal name, or the start of "Jean Luc"."""
    names = {""}
    for at, word in enumerate(near):
        if word in cues:
            names.update(accumulate(near[at : at + 3]), names_called(word))
    return names


def _particles(near: list[str]) -> set[str]:
    """What may belong in front of the surname, as in "Berg, Jan van der"."""
    runs = (accumulate(near[at : at + 2]) for at, word in enumerate(near) if word in PARTICLES)
    return {""}.union(*runs)


@lru_cache(maxsize=1 << 12)
def _parse(spelling: str, aliases: tuple[str, ...]) -> Watched:
    return Watched(parse_name(spelling), "", tuple(map(parse_name, aliases)))


_target = lru_cache(maxsize=1 << 12)(Target)
