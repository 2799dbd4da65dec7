"""Find where a text mentions a name."""

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from namesakes.names.folding import is_unspaced
from namesakes.names.forms import Form, Mention, Target
from namesakes.names.name import Name
from namesakes.names.reading import read
from namesakes.names.views import View, Views, stretches, surname_spellings

__all__ = ["Form", "Mention", "find_mentions"]


def find_mentions(
    text: str, name: Name, aliases: Sequence[Name] = (), most: int = sys.maxsize
) -> list[Mention]:
    """The mentions in order, none overlapping. `text` is NFC, with one space or newline between words.

    With `most`, the search ends soon after so many have spelled the name, and keeps no more of the others.
    """
    found = list(_mentions(text, name, most))
    for alias in aliases:
        for mention in _mentions(text, alias, most):
            found.append(replace(mention, form=Form.ALIAS) if mention.spells else mention)
    found.sort(key=lambda mention: mention.start)
    kept: list[Mention] = []
    for mention in found:
        if not kept or kept[-1].end <= mention.start:
            kept.append(mention)
        elif _rank(mention) < _rank(kept[-1]):
            kept[-1] = mention
    return kept


def _rank(mention: Mention) -> int:
    return list(Form).index(mention.form)


def _mentions(text: str, name: Name, most: int) -> Iterator[Mention]:
    target, spellings = _prepare(name)
    spelled = others = 0
    for views in _stretches(text):
        view = views.unspaced if is_unspaced(name.key) else views.spaced
        for start, end in _places(view, spellings):
            if start in views.own and (mention := read(target, text, start, end)):
                spelled += (spells := mention.spells)
                if spells or (others := others + 1) <= most:
                    yield mention
        if spelled >= most:
            return


def _places(view: View, spellings: list[str]) -> Iterator[tuple[int, int]]:
    for spelling in spellings:
        margin = spelling[0] == " "
        at = view.text.find(spelling)
        while at >= 0:
            end = at + len(spelling) - margin
            yield view.span(at + margin, end)
            at = view.text.find(spelling, end)


@lru_cache(maxsize=2)
def _stretches(text: str) -> list[Views]:
    """A page with many names is folded once."""
    return list(stretches(text))


@lru_cache(maxsize=1 << 12)
def _prepare(name: Name) -> tuple[Target, list[str]]:
    return Target(name), sorted(surname_spellings(name))
