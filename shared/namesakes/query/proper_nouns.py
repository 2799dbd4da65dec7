"""Organisations and places, from capitals and English cue words, so that reading needs no model."""

import re
from collections.abc import Iterator

from namesakes.names.lexicon import common_given_names, ordinary_words, word_set

_BODIES = word_set(
    "academy agency airlines associates association athletic authority bank board bureau center centre "
    "church clinic club co college commission committee company corp corporation council court department "
    "ensemble fc federation foundation fund gmbh group holdings hospital inc institute institution "
    "laboratories laboratory labs league library limited llc llp ltd ministry museum observatory orchestra "
    "partners party plc police press quartet regiment school seminary society survey systems technologies "
    "theater theatre trust union university"
)
_LANDMARKS = word_set("bay beach city county harbor harbour island islands lake province township valley")
_NEVER = word_set(
    "january february march april may june july august september october november december jan feb mar apr "
    "jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday english "
    "french german spanish pdf art arts history law music medicine stock print memory memoriam studies"
)
_SUBJECTS = ("ology", "ics", "istry", "ophy", "onomy", "graphy", "ture", "tion", "ment", "science", "ness")
_OPENERS = word_set("a an at by for from in of on the and with his her our their")
_WORD = r"[A-ZÀ-ÖØ-Þ][\w'’&-]*+(?:(?<=\bSt)\.)?"
_PHRASE = re.compile(rf"(?<![\w'’-]){_WORD}(?: (?:(?:of the|of|for|&|de|upon) )?{_WORD}){{0,6}}")
_CUE = re.compile(
    r"\b(?:(born|based|lives|lived|living|died|raised) in|(native|resident) of|[Ii]n|[Nn]ear) \Z"
)


def proper_nouns(text: str, name: str) -> Iterator[tuple[bool, str]]:
    """Each phrase that is not the person's name, and whether it is an organisation rather than a place."""
    own = set(name.lower().split())
    place_end = None
    for found in _PHRASE.finditer(text):
        spelled = re.sub(r"['’]s$", "", found[0]).split()
        while spelled and spelled[0].lower() in _OPENERS:
            del spelled[0]
        words = [word.lower() for word in spelled]
        if not words or not own.isdisjoint(words):
            continue
        if not _BODIES.isdisjoint(words):
            if len(words) > 1:
                yield True, " ".join(spelled)
            continue
        cue = _CUE.search(text, max(0, found.start() - 14), found.start())
        region = place_end is not None and text[place_end : found.start()] == ", "
        if (
            len(words) > 3
            or not _NEVER.isdisjoint(words)
            or not all(w.replace("-", "").isalpha() for w in words)
        ):
            continue
        sure = (cue and cue.lastindex) or (len(words) > 1 and words[-1] in _LANDMARKS)
        everyday = (
            words[-1] in ordinary_words()
            or words[-1].endswith(_SUBJECTS)
            or (len(words) > 1 and words[0] in common_given_names())
        )
        if sure or ((cue or region) and not everyday and len(words[-1]) > 1):
            place_end = None if region else found.end()
            yield False, " ".join(spelled)
