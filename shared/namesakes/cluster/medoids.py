"""DAEDALUS's clustering: Park, Lee and Jun's k-medoids, with the k of least cost."""

import numpy as np
from numpy.typing import NDArray

from namesakes.cluster.grouping import Grouping
from namesakes.cluster.index import Change, Index, Nodes
from namesakes.cluster.partition import Constraints, Partition
from namesakes.methods.method import Clustering

Distances = NDArray[np.float64]

# The search costs the cube of the pages. Beyond this many, it is run on a sample, as in Kaufman and
# Rousseeuw's CLARA. Nodes are in the order of a hash, so the first of them are a fair one.
SAMPLE = 600


class Medoids:
    """Keeps nothing: any change may move every medoid, so the name is clustered anew."""

    nbytes = 0

    def __init__(self, choices: Clustering) -> None:
        self._choices = choices

    def regroup(self, index: Index, change: Change, constraints: Constraints) -> Grouping:
        partition = Partition(len(index), constraints)
        has_terms = np.array([len(vector.hashes) > 0 for vector in index.vectors], bool)
        if len(pages := np.flatnonzero(has_terms)):
            sample = pages[:SAMPLE]
            between = self._distances(index, sample, sample)
            medoids = sample[best_medoids(between, self._choices.alpha, self._choices.epochs)]
            distances = self._distances(index, medoids, pages).T
            # The surest pages first. One that a cannot-link keeps from its medoid tries the next.
            for row in np.argsort(distances.min(axis=1), kind="stable").tolist():
                _join_first(
                    partition, int(pages[row]), medoids[distances[row].argsort(kind="stable")].tolist()
                )
        empty_clusters: list[int] = []  # more than one only under a cannot-link
        for page in np.flatnonzero(~has_terms).tolist():
            if not _join_first(partition, page, empty_clusters):
                empty_clusters.append(page)
        return Grouping(partition.labels())

    def _distances(self, index: Index, rows: Nodes, columns: Nodes) -> Distances:
        alike = np.vstack([block[:, columns] for _, block in index.similarities(rows)]).astype(np.float64)
        alike[rows[:, None] == columns] = 1
        if self._choices.distance == "dissimilarity":
            return np.maximum(1 - alike, 0)
        ours, theirs = (
            np.sqrt([np.square(index.vectors[node].weights, dtype=float).sum() for node in nodes.tolist()])
            for nodes in (rows, columns)
        )
        # The law of cosines, in a form that gives exactly 0 for equal vectors.
        squared = np.subtract.outer(ours, theirs) ** 2 + 2 * np.outer(ours, theirs) * np.maximum(1 - alike, 0)
        distances: Distances = squared if self._choices.distance == "squared" else np.sqrt(squared)
        return distances


def best_medoids(distances: Distances, alpha: float, epochs: int) -> Nodes:
    """Try each k from 2 to R/8. With under 16 pages that range is empty, and k is 2."""
    size = len(distances)
    # Park, Lee and Jun start from the most central pages.
    central = (distances / np.maximum(distances.sum(axis=1, keepdims=True), 1e-12)).sum(axis=0)
    seeds = central.argsort(kind="stable")
    tried = (settle(distances, seeds[:k], epochs) for k in range(2, max(2, size // 8) + 1))
    return min(tried, key=lambda medoids: cost(distances, medoids, alpha))


def settle(distances: Distances, medoids: Nodes, epochs: int) -> Nodes:
    """Give each page to its nearest medoid and move each medoid to its cluster's middle, until none moves."""
    for _ in range(epochs):
        clusters = distances[medoids].argmin(axis=0)
        within = np.where(clusters[:, None] == clusters, distances, 0).sum(axis=1)
        order = np.lexsort((within, clusters))
        filled, firsts = np.unique(clusters[order], return_index=True)
        moved = medoids.copy()
        moved[filled] = order[firsts]
        if (moved == medoids).all():
            break
        medoids = moved
    return medoids


def cost(distances: Distances, medoids: Nodes, alpha: float) -> float:
    """DAEDALUS's equation 1: intra/k + (inter/k)(singletons/k) + alpha k R ln R."""
    k, size = len(medoids), len(distances)
    intra = distances[medoids].min(axis=0).sum()
    inter = distances[np.ix_(medoids, medoids)].sum() / 2
    singletons = (np.bincount(distances[medoids].argmin(axis=0)) == 1).sum()
    return float(intra / k + inter / k * singletons / k + alpha * k * size * np.log(size))


def _join_first(partition: Partition, page: int, others: list[int]) -> bool:
    return any(partition.merge(page, other) for other in others)
