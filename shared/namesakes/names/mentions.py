"""Find where a text mentions a name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from namesakes.names.folding import is_unspaced
from namesakes.names.forms import Form, Mention, Target
from namesakes.names.name import Name
from namesakes.names.reading import read
from namesakes.names.views import Views, surname_spellings

__all__ = ["Form", "Mention", "find_mentions"]


def find_mentions(text: str, name: Name, aliases: Sequence[Name] = ()) -> list[Mention]:
    """The mentions in order, none overlapping. `text` is NFC, with one space or newline between words."""
    views = _views(text)
    found = list(_mentions(views, name))
    for alias in aliases:
        for mention in _mentions(views, alias):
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


def _mentions(views: Views, name: Name) -> Iterator[Mention]:
    target, spellings = _prepare(name)
    view = views.unspaced if is_unspaced(name.key) else views.spaced
    for spelling in spellings:
        margin = spelling[0] == " "
        at = view.text.find(spelling)
        while at >= 0:
            end = at + len(spelling) - margin
            if mention := read(target, views.text, *view.span(at + margin, end)):
                yield mention
            at = view.text.find(spelling, end)


_views = lru_cache(maxsize=2)(Views)  # a page with many names is folded once


@lru_cache(maxsize=1 << 12)
def _prepare(name: Name) -> tuple[Target, list[str]]:
    return Target(name), sorted(surname_spellings(name))
