"""The traits of one name's pages as columns, and what they do to a pair's similarity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from namesakes.messages import Facts, Vector
from namesakes.methods.method import Similarity

Block = NDArray[np.float32]  # of similarities, with a row for each of some pages
FactRows = NDArray[np.uint64]  # a column for each of `Facts`

COPY = 1.0  # the similarity of copies, which no other pair reaches while copies are looked for


class TraitTable:
    def __init__(self, vectors: Sequence[Vector]) -> None:
        traits = [vector.traits for vector in vectors]
        self.several = np.array([each.several for each in traits], bool)
        self.facts = np.array([each.facts for each in traits], np.uint64).reshape(-1, len(Facts._fields))
        self.commonness = max((each.commonness for each in traits), default=0)
        self.sites = np.array([each.site for each in traits], np.uint64)
        _, site, pages = np.unique(self.sites, return_inverse=True, return_counts=True)
        self.crowded = pages[site] > 1  # its site has other pages here
        self._units = np.array([len(vector.hashes) for vector in vectors], np.intp)

    def adjust(
        self, rows: NDArray[np.intp], block: Block, verbatim: Block, substance: Block, choices: Similarity
    ) -> None:
        """Discount what one site's pages have in common and pages of little substance, and mark copies."""
        if choices.copy == 1 and not (choices.templates or choices.least_norm):
            return
        places, others = np.divmod(np.flatnonzero(block > choices.copy), block.shape[1])
        ours = rows[places]
        copies = (self.sites[ours] != self.sites[others]) | (block[places, others] > choices.copy_on_site)
        copies &= np.minimum(self._units[ours], self._units[others]) >= choices.copy_units
        copies &= ~conflict(self.facts[ours], self.facts[others])

        echoed = np.divmod(np.flatnonzero(verbatim > 0), block.shape[1])
        block[echoed] -= template_part(verbatim[echoed], choices)
        block *= substance[rows, None] * substance
        np.clip(block, 0, choices.copy, block)
        block[places[copies], others[copies]] = COPY

    def conflicts(self, firsts: Sequence[int], seconds: Sequence[int]) -> list[str]:
        """In words, the facts on which two sets of pages differ."""
        ours, theirs = (np.bitwise_or.reduce(self.facts[list(nodes)]) for nodes in (firsts, seconds))
        differing = conflict(ours[:, None], theirs[:, None])
        return [
            name.replace("_", " ") for name, differs in zip(Facts._fields, differing, strict=True) if differs
        ]


def template_part(verbatim: Block, choices: Similarity) -> Block:
    """The part of a similarity that is owed to a template, given the part that is verbatim."""
    return verbatim + np.minimum(verbatim, np.float32(choices.beside_slots))


def conflict(ours: FactRows, theirs: FactRows) -> NDArray[np.bool_]:
    """For each row, whether both sides state some fact and share no value of it."""
    return np.asarray(((np.minimum(ours, theirs) != 0) & (ours & theirs == 0)).any(axis=1))
