"""Find which of many names a text spells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import ahocorasick
from msgspec import Struct

from namesakes.intake.charsets import Source
from namesakes.names.folding import is_unspaced
from namesakes.names.forms import Target
from namesakes.names.glance import Glance
from namesakes.names.longer import is_part_of_longer_name
from namesakes.names.name import Name, parse_name
from namesakes.names.nicknames import names_called, other_forms
from namesakes.names.reading import read
from namesakes.names.sieve import Sieve
from namesakes.names.views import View, Views, stretches, surname_spellings

_OPENING = 500  # characters: about a title and a snippet
_FEW = 16  # spellings of surnames; with more, a glance lets too many pages through to pay


class Watched(Struct, frozen=True):
    name: Name
    external_id: str = ""  # the user's own; two rows may share a name and differ in this
    aliases: tuple[Name, ...] = ()


class Watchlist:
    """Surnames in an automaton. Names stay strings, and are parsed only when a text comes close to one."""

    def __init__(self, rows: Iterable[tuple[str, str, Sequence[str]]]) -> None:
        """`rows` are a name's key, its spelling and its aliases. Rows with one key count as one name."""
        self._spellings: dict[str, str] = {}  # empty if it is the key in title case, as most are
        self._aliases: dict[str, tuple[str, ...]] = {}
        self._owners: dict[str, tuple[str, ...]] = {}  # by an alias's key
        self._families: dict[str, set[str]] = defaultdict(set)  # "vanberg" by "berg"
        self._spaced = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        self._unspaced = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        self._longest = 0
        self._sieve = Sieve(pair for row in rows for pair in self._add(*row))
        self._spaced.make_automaton()
        self._unspaced.make_automaton()
        self._glance = None
        if len(self._spaced) <= _FEW and not len(self._unspaced):
            surnames = {max(spelling.split(), key=len) for spelling in self._spaced}
            self._glance = Glance(surnames) if all(map(str.isascii, surnames)) else None

    def __len__(self) -> int:
        return len(self._spellings)

    def may_be_in(self, source: Source) -> bool:
        """False only if `names_in` would find nothing in the text of this HTML or plain text."""
        return not self._glance or self._glance.may_spell(source)

    def names_in(self, text: str) -> list[Watched]:
        """The watched names that the text spells, by name, nickname or alias, in the order of their keys.

        A part of a longer name counts only if the text opens with it and repeats it. A page about Roy Thomas
        Baker may concern whoever watches Thomas Baker, but a roster of full names does not.
        """
        found: dict[str, Watched] = {}
        parts: dict[str, set[int]] = defaultdict(set)
        candidates = (
            each
            for views in stretches(text)
            for each in self._candidates(text, views)
            if each[1] in views.own
        )
        for key, start, end in candidates:
            for owner in self._bearers(key):
                if owner in found:
                    continue
                watched = self._watched(owner)
                for name in (watched.name, *watched.aliases):
                    mention = read(target := _target(name), text, start, end) if name.key == key else None
                    if not mention or not mention.spells:
                        continue
                    if is_part_of_longer_name(target, text, mention):
                        if start < _OPENING or parts[owner]:
                            parts[owner].add(end)
                        if len(parts[owner]) < 2:
                            continue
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
        return _parse(self._spellings[key] or key.title(), self._aliases.get(key, ()))

    def _add(self, key: str, spelling: str, aliases: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Take in a row, and give the sieve its pairs."""
        least = min(spelling, self._spellings.get(key, spelling) or key.title())
        self._spellings[key] = "" if least == key.title() else least
        yield from self._add_surname(key, spelling)
        if aliases:
            self._aliases[key] = tuple(sorted({*self._aliases.get(key, ()), *aliases}))
        for alias in map(parse_name, aliases):
            self._owners[alias.key] = (*self._owners.get(alias.key, ()), key)
            yield from self._add_surname(alias.key, alias.spelling)

    def _add_surname(self, key: str, spelling: str) -> Iterator[tuple[str, str]]:
        given, _, family = key.rpartition(" ")
        if not given and is_unspaced(key):
            self._unspaced.add_word(key)
            return
        if spelling.endswith(f" {family.capitalize()}"):
            surnames = {f" {family} "}  # most surnames are this plain, and parsing is dear
        else:
            name = parse_name(spelling)
            surnames = surname_spellings(name)
            if name.stem != name.family:
                self._families[name.stem.replace(" ", "")].add(family)
        for surname in surnames:
            self._spaced.add_word(surname)
            self._longest = max(self._longest, len(surname))
            word = surname.split()[0]
            for form in (given or word, *other_forms(given)):
                yield form, word

    def _candidates(self, text: str, views: Views) -> Iterator[tuple[str, int, int]]:
        """Keys that the words around a surname could make up, with the surname's place in the text."""
        if len(self._spaced):
            view = views.spaced
            for first, last, start in self._sieve.places(view.text):
                if _may_belong(text, *view.span(first, last), view.span(start, start + 1)[0]):
                    yield from self._keys_at(view, view.text[first:last].replace(" ", ""), start)
        if len(self._unspaced):
            view = views.unspaced
            for last, length in self._unspaced.iter(view.text):
                start, end = last + 1 - length, last + 1
                yield view.text[start:end], *view.span(start, end)

    def _keys_at(self, view: View, word: str, start: int) -> Iterator[tuple[str, int, int]]:
        """The listed keys that a given name makes with any surname that begins at `start`."""
        for last, length in self._spaced.iter(view.text[start - 1 : start + self._longest]):
            if length == last + 1:
                end = start + length - 2
                stem = view.text[start:end].replace(" ", "")
                families = stem, *self._families.get(stem, ())
                keys = [f"{given} {family}" for given in (word, *names_called(word)) for family in families]
                for key in (stem, *keys):
                    if key in self._spellings or key in self._owners:
                        yield key, *view.span(start, end)


def _may_belong(text: str, start: int, end: int, surname: int) -> bool:
    """A quick test that the given name at `start` and the surname can be one name, as a comma often tells."""
    if surname >= start:
        return "," not in text[end:surname]
    between = text[surname:start]
    return "," in between or between.isupper() or text[start:end].isupper()


@lru_cache(maxsize=1 << 12)
def _parse(spelling: str, aliases: tuple[str, ...]) -> Watched:
    return Watched(parse_name(spelling), "", tuple(map(parse_name, aliases)))


_target = lru_cache(maxsize=1 << 12)(Target)
