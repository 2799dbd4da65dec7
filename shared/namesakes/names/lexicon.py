"""Which words are names and which are ordinary English. tools/build_lexicon.py writes the lists."""

from functools import cache
from pathlib import Path

LEXICON = Path(__file__).parents[1] / "data" / "lexicon.txt"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def given_names() -> frozenset[str]:
    return _section("given")


@cache
def common_given_names() -> frozenset[str]:
    """The few hundred commonest. As a surname, such a word is easily taken for what it is not."""
    return _section("common")


@cache
def common_surnames() -> frozenset[str]:
    return _section("surnames")


@cache
def wordlike_names() -> frozenset[str]:
    """Names that are often something else, such as Will, May and Young."""
    return _section("wordlike")


@cache
def ordinary_words() -> frozenset[str]:
    """Words that are seldom a name, even with a capital."""
    return _section("ordinary")


def is_everyday_word(word: str) -> bool:
    return word in wordlike_names() or word in ordinary_words()


def _section(title: str) -> frozenset[str]:
    _, _, rest = LEXICON.read_text("ascii").partition(f"[{title}]")
    return word_set(rest.partition("[")[0])
