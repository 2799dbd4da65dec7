"""Read a name that is written surname first."""

from msgspec.structs import replace

from namesakes.names.affixes import TITLES
from namesakes.names.forms import Form, Mention, Target, with_suffix
from namesakes.names.words import COMMAS, HYPHENS, JOINS, MAX_FORENAMES, STOPS, Word, after, before


def surname_first(target: Target, text: str, left: Word, start: int, end: int, right: Word) -> Mention | None:
    """As in "Smith, John F.", "SMITH John", "Smith, J." and "Smith JF"."""
    surname = with_suffix(text, start, end, Form.SURNAME)
    if surname.suffix:
        right = after(text, surname.end + text.startswith(".", surname.end))
    abbreviated = right.is_initial or (right.is_initials and right.key not in target.forms)
    capitals = text[start:end].isupper() and not right.text.isupper()
    if right.text.islower() or not (right.gap in COMMAS or (right.gap == " " and (abbreviated or capitals))):
        return None
    if right.key in TITLES and right.key not in target.forms:
        right = after(text, right.end)
    words = [right]
    following = after(text, right.end)
    while len(words) < MAX_FORENAMES and _continues(target, words, following):
        words.append(following)
        following = after(text, following.end)
    if capitals and following.gap == " " and following.is_namelike and text.startswith(" (", following.end):
        words.append(following)  # an entry's heading: "KENNEDY, John Fitzgerald (1917-63)"
        following = after(text, following.end)
    last = words[-1]
    if last.is_initial and following.gap in JOINS:  # "Smith, John O'Hara"
        return None
    cited = abbreviated and right.gap == ", " and not following.is_given_name  # a title may follow
    if following.is_namelike and not cited and following.gap in (" ", ". " if last.is_initial else " "):
        return None  # "Smith, John Brown" names John Brown
    form, count = target.given_name(words)
    if form:
        middles = words[count:]
        if middles and middles[0].gap in JOINS and middles[0].key not in target.middles:
            return None
        if _is_list(target, text, left, words, count, following):
            return None
        middle = " ".join(word.key for word in middles)
    elif right.is_given_name or (abbreviated and (following.gap != " " or right.text not in ("A", "I"))):
        form, middle = target.by_initial(words)
    else:
        return None
    stop = last.end + (last.is_initial and text.startswith(".", last.end))
    mention = with_suffix(text, start, stop, form, middle)
    return replace(mention, suffix=surname.suffix) if surname.suffix else mention


def particles_last(target: Target, text: str, start: int, end: int) -> Mention | None:
    """As in "Beethoven, Ludwig van"."""
    word = after(text, end)
    form = target.forms.get(word.key)
    if not form or word.gap not in COMMAS:
        return None
    for particle in target.particles:
        word = after(text, word.end)
        if word.key != particle or word.gap != " ":
            return None
    return Mention(start, word.end, form)


def _continues(target: Target, words: list[Word], word: Word) -> bool:
    """Whether the word is one more forename."""
    if not (word.gap == " " or word.gap in HYPHENS or (word.gap in STOPS and words[-1].is_initial)):
        return False
    if word.is_initial:
        return "\n" not in word.gap
    if word.key in target.middles or "".join(each.key for each in (*words, word)) in target.openings:
        return True
    return word.is_given_name and len(words) == 1 and not words[0].is_initial


def _is_list(target: Target, text: str, left: Word, words: list[Word], count: int, following: Word) -> bool:
    """Whether "Baker, Thomas" is two items, as in "Lee, Baker, Thomas" or "Baker, Thomas and Lee"."""
    if len(words) > count:  # in running text, "said Baker, Thomas Lee" names Thomas Lee
        return left.gap == " " and words[-1].is_given_name and words[-1].key not in target.middles
    if left.gap == ", " and left.is_namelike:
        cited = left.is_given_name and before(text, left.start).gap in COMMAS  # "Lee, Ann, Baker, Thomas"
        return target.has_doubtful_surname or not cited
    if following.key == "and":
        following = after(text, following.end)
    elif following.gap not in (" & ", ", "):
        return False
    beyond = after(text, following.end)
    if target.has_doubtful_surname and following.is_given_name and beyond.gap != " ":
        return True
    named = beyond.gap in (" ", ", ", ". ") and (beyond.is_initial or beyond.is_namelike)
    return following.is_namelike and not named and following.gap != ", "
