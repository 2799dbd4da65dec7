"""Hand a name's person IDs on to its new clusters."""

from collections import Counter
from collections.abc import Sequence


def inherit_ids(labels: Sequence[int], old_ids: Sequence[int | None]) -> dict[int, int]:
    """The old ID that each cluster keeps, by largest overlap and then the older ID. Some may get none."""
    overlaps = Counter((old, label) for old, label in zip(old_ids, labels, strict=True) if old is not None)
    heirs: dict[int, int] = {}
    taken = set()
    for old, label in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if label not in heirs and old not in taken:
            heirs[label] = old
            taken.add(old)
    return heirs
