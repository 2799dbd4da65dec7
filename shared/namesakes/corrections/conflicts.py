"""Find the earlier correction that a new one would contradict."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from namesakes.cluster.partition import Constraints, Partition
from namesakes.store.rules import Rule, Verdict, constraints_of


def contradicted(earlier: Mapping[int, Rule], rule: Rule) -> int | None:
    """The ID of the first correction that cannot hold together with the new rule and those before it."""
    ids = sorted(earlier)
    first = bisect_left(
        range(len(ids)), True, key=lambda at: not _can_hold([*(earlier[id_] for id_ in ids[: at + 1]), rule])
    )
    return ids[first] if first < len(ids) else None


def _can_hold(rules: Sequence[Rule]) -> bool:
    listed, pinned = (
        {key for rule in rules if rule.verdict is verdict for key in rule.pages}
        for verdict in (Verdict.LISTED, Verdict.PIN)
    )
    keys = list({key for rule in rules for key in (*rule.pages, *rule.others)})
    together, apart = constraints_of(rules, keys)
    partition = Partition(len(keys), Constraints(apart=apart))
    return listed.isdisjoint(pinned) and all(
        partition.merge(nodes[0], node) for nodes in together for node in nodes[1:]
    )
