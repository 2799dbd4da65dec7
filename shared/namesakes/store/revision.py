"""How a name's people differ from before, once it has been clustered again."""

from collections import Counter
from collections.abc import Iterator

from namesakes.cluster.identities import inherit_ids
from namesakes.store.dossier import Dossier, Placement
from namesakes.store.feed import Event, Kind


class Revision:
    """A dossier's new clusters, and the person ID of each."""

    def __init__(self, dossier: Dossier) -> None:
        self.dossier = dossier
        self.grouping = dossier.regroup()
        self.entries = [dossier.entries[key] for key in dossier.index.keys]
        self.labels: list[int] = self.grouping.labels.tolist()
        self.before = [entry.placement for entry in self.entries]
        self.old_ids = [placement.person_id if placement else None for placement in self.before]
        self.ids = inherit_ids(self.labels, self.old_ids)  # by label
        self.newcomers = sorted(set(self.labels) - self.ids.keys())
        survivors = {id_ for id_ in self.old_ids if id_ is not None}
        self.erased = set(dossier.removed.values()) - survivors
        self.retired = (survivors - set(self.ids.values())) | self.erased

    def placements(self) -> list[Placement]:
        index, grouping = self.dossier.index, self.grouping
        nothing = [None] * len(index)
        copies = (
            nothing
            if grouping.originals is None
            else [index.keys[o] if o != n else None for n, o in enumerate(grouping.originals.tolist())]
        )
        return list(
            map(
                Placement,
                [self.ids[label] for label in self.labels],
                [vector.role.value for vector in index.vectors],
                nothing if grouping.confidences is None else grouping.confidences.round(2).tolist(),
                copies,
            )
        )

    def suggestions(self) -> set[tuple[int, int, float]]:
        """Without the pairs that a user has said are two people."""
        parted = [
            ({self.labels[node] for node in ours}, {self.labels[node] for node in theirs})
            for ours, theirs in self.dossier.constraints.apart
        ]
        return {
            (min(self.ids[a], self.ids[b]), max(self.ids[a], self.ids[b]), round(score, 2))
            for a, b, score in self.grouping.suggestions
            if not any((a in ours and b in theirs) or (b in ours and a in theirs) for ours, theirs in parted)
        }

    def events(self) -> list[Event]:
        """The feed's entries, once the revision is saved: about people first, and then about pages."""
        dossier = self.dossier
        of_pages = list(self._page_events())
        moves = Counter((e.from_id, e.person_id) for e in of_pages if e.from_id)
        created = [self.ids[label] for label in self.newcomers]
        events = [Event(Kind.PERSON_CREATED, dossier.name_id, id_) for id_ in created]
        unmerged, new = set(self.retired), set(created)
        for old_id, id_ in sorted(moves, key=lambda move: (-moves[move], move)):
            if old_id in unmerged:  # into whoever has most of the pages, as its redirect says
                unmerged.remove(old_id)
                events.append(Event(Kind.MERGED, dossier.name_id, id_, from_id=old_id))
            elif id_ in new:
                events.append(Event(Kind.SPLIT, dossier.name_id, id_, from_id=old_id))
        events += of_pages
        events += (
            Event(Kind.PAGE_ERASED, dossier.name_id, id_, page) for page, id_ in dossier.removed.items()
        )
        events += (Event(Kind.PERSON_ERASED, dossier.name_id, id_) for id_ in sorted(self.erased))
        return events

    def _page_events(self) -> Iterator[Event]:
        name_id, rewritten = self.dossier.name_id, self.dossier.rewritten
        for entry, before in zip(self.entries, self.before, strict=True):
            now = entry.placement
            assert now
            if before is None:
                yield Event(Kind.PAGE_ADDED, name_id, now.person_id, entry.id)
                continue
            if before.person_id != now.person_id:
                yield Event(Kind.PAGE_MOVED, name_id, now.person_id, entry.id, before.person_id)
            if before.mention != now.mention or entry.id in rewritten:
                yield Event(Kind.PAGE_UPDATED, name_id, now.person_id, entry.id)
