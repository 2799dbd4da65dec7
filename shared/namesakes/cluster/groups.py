"""Groups of a name's pages, and the totals from which their features are computed."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from namesakes.cluster.edges import Edges, Floats, bundle
from namesakes.cluster.index import Index, Nodes
from namesakes.cluster.measures import Measure
from namesakes.cluster.traits import FactRows
from namesakes.messages import Role


class Total(IntEnum):
    """The columns of a group's totals. Each is a sum over its pages."""

    PAGES = 0
    NORM = 1
    ABOUT = 2
    ABSENT = 3
    STATING = 4  # The page states some fact.
    SEVERAL = 5  # The page is about several bearers of the name.


class Groups(NamedTuple):
    """A group is known by its label, and the first three arrays have a row for each label.

    A link joins two groups if any of their pages were compared. The other arrays have a row for each link.
    """

    totals: Floats
    facts: FactRows
    inner: Floats  # the measures, summed over the pairs of pages inside the group
    firsts: Nodes
    seconds: Nodes
    sums: Floats  # the measures, summed over the link's pairs of pages
    bests: Floats  # the greatest of each measure among those pairs

    @classmethod
    def of_pages(cls, index: Index, counted: Nodes, edges: Edges) -> "Groups":
        """Each page as a group of its own. Only the `counted` add to totals, so that copies count once."""
        traits, roles = index.traits, [vector.role for vector in index.vectors]
        columns = {
            Total.PAGES: np.ones(len(index)),
            Total.NORM: index.norms,
            Total.ABOUT: [role is Role.ABOUT for role in roles],
            Total.ABSENT: [role is Role.ABSENT for role in roles],
            Total.STATING: traits.facts.any(axis=1),
            Total.SEVERAL: traits.several,
        }
        totals = np.zeros((len(index), len(Total)), np.float32)
        totals[counted] = np.array([columns[total] for total in Total], np.float32).T[counted]
        inner = np.zeros((len(index), len(Measure)), np.float32)
        return cls(totals, traits.facts, inner, edges.firsts, edges.seconds, edges.weights, edges.weights)

    def merged(self, labels: Nodes) -> "Groups":
        """Add each group to the one that has its new label."""
        movers = (labels != np.arange(len(labels))).nonzero()[0]
        totals, facts, inner = self.totals.copy(), self.facts.copy(), self.inner.copy()
        for operation, rows in (np.add, totals), (np.bitwise_or, facts), (np.add, inner):
            operation.at(rows, labels[movers], rows[movers])
            rows[movers] = 0
        inside = labels[self.firsts] == labels[self.seconds]
        np.add.at(inner, labels[self.firsts[inside]], self.sums[inside])

        links = bundle(self.firsts, self.seconds, labels)
        sums, bests = links.combine(np.add, self.sums), links.combine(np.maximum, self.bests)
        return Groups(totals, facts, inner, links.firsts, links.seconds, sums, bests)
