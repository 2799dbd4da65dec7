"""What a user's corrections demand of a name's pages."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection, select

from namesakes.cluster.partition import UNCONSTRAINED, Constraints
from namesakes.messages import Role, Vector
from namesakes.store.tables import corrected_pages, corrections


class Verdict(StrEnum):
    MERGE = "merge"  # these pages are one person
    SPLIT = "split"  # these are one person, and not the person of the others
    SEPARATE = "separate"  # these and the others are not one person
    EXCLUDE = "exclude"  # the same, for a single page
    LISTED = "listed"  # this page is about several people
    PIN = "pin"  # this page is about the person with the user's own ID


class Rule(NamedTuple):
    """A correction in force. Pages are given by `url_key`, so one that expires and returns is still bound."""

    verdict: Verdict
    pages: list[bytes]
    others: list[bytes]


def load_rules(connection: Connection, name_ids: Collection[int]) -> dict[int, dict[int, Rule]]:
    """By the name's ID and then the correction's, the oldest first."""
    query = (
        select(*corrections.c["name_id", "id", "kind"], *corrected_pages.c["side", "url_key"])
        .join(corrected_pages)
        .where(corrections.c.name_id.in_(name_ids), corrections.c.undone_at.is_(None))
        .order_by(corrections.c.id)
    )
    found: dict[int, dict[int, Rule]] = {}
    for name_id, id_, kind, side, key in connection.execute(query):
        rule = found.setdefault(name_id, {}).setdefault(id_, Rule(Verdict(kind), [], []))
        (rule.others if side else rule.pages).append(key)
    return found


def constraints_of(rules: Collection[Rule], keys: Sequence[bytes]) -> Constraints:
    """The rules in terms of the pages' places in `keys`."""
    if not rules:
        return UNCONSTRAINED
    numbers = {key: number for number, key in enumerate(keys)}
    together, apart = [], []
    for rule in rules:
        ours, theirs = (
            sorted(numbers[k] for k in side if k in numbers) for side in (rule.pages, rule.others)
        )
        if rule.verdict in (Verdict.MERGE, Verdict.SPLIT) and len(ours) > 1:
            together.append(ours)
        if ours and theirs:
            apart.append((ours, theirs))
    return Constraints(together, apart)


def apply_listed(rules: Iterable[Rule], vectors: dict[bytes, Vector | None]) -> None:
    """Replace the vectors of the pages that a user has said are about several people."""
    for key in (key for rule in rules if rule.verdict is Verdict.LISTED for key in rule.pages):
        if vector := vectors.get(key):
            vectors[key] = replace(vector, role=Role.LISTED, traits=replace(vector.traits, several=True))
