"""Print users' text as text."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from namesakes.query.people import Person

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", str(text))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def print_json(value: object) -> None:
    """In ASCII, so that nothing in it can move a terminal."""
    import json

    import msgspec

    print(json.dumps(msgspec.to_builtins(value)))


def print_heading(person: "Person") -> None:
    seen = " to ".join(dict.fromkeys(f"{time:%Y-%m-%d}" for time in (person.first_seen, person.last_seen)))
    notes = [counted(person.pages, "page"), seen, *(f"pinned as {id_}" for id_ in person.external_ids)]
    print(plain(f"person {person.person_id}  {person.label}  ({', '.join(notes)})"))
