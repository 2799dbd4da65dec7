import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namesakes.cluster import medoids
from namesakes.cluster.algorithms import make_grouper
from namesakes.cluster.index import Index
from namesakes.cluster.partition import UNCONSTRAINED, Constraints
from namesakes.messages import Role, Vector
from namesakes.methods.method import load_method
from namesakes.methods.recipe import make_recipe

METHOD = load_method("k-medoids")


def vector(counts):
    units = sorted(counts)
    return Vector(np.array(units, np.uint64), np.array([counts[u] for u in units], np.float32), Role.ABOUT)


def labels(pages, constraints=UNCONSTRAINED, batches=None):
    index, grouper = Index(METHOD.similarity), make_grouper(make_recipe(METHOD))
    for batch in batches or [range(len(pages))]:
        change = index.update({node.to_bytes(2): vector(pages[node]) for node in batch})
        found = grouper.regroup(index, change, constraints).labels.tolist()
    return found


TWO_KINDS = [{1: count} for count in (*range(1, 9), *range(101, 109))]


def line(*places):
    return abs(np.subtract.outer(places, places)).astype(float)


def test_medoids_move_to_the_middle_of_their_clusters_within_the_epochs():
    distances = line(0, 1, 2, 10, 11, 12)
    assert medoids.settle(distances, np.array([0, 1]), 1).tolist() == [0, 3]
    assert medoids.settle(distances, np.array([0, 1]), 10).tolist() == [1, 4]


def test_the_cost_is_the_papers_equation():
    expected = 2 / 3 + (9 + 29 + 20) / 3 * (2 / 3) + 0.3 * 3 * 5 * math.log(5)
    assert medoids.cost(line(0, 1, 2, 10, 30), np.array([1, 3, 4]), 0.3) == pytest.approx(expected)


def test_k_is_at_most_an_eighth_of_the_pages_and_alpha_lowers_it():
    distances = line(*range(0, 8000, 100))
    assert [len(medoids.best_medoids(distances, alpha, 10)) for alpha in (0, 1000)] == [10, 2]


def test_two_kinds_of_page_and_the_empty_cluster():
    assert labels([*TWO_KINDS, {}, {}]) == [0] * 8 + [8] * 8 + [16] * 2


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([{}], [0]),
        ([{1: 1}], [0]),
        ([{1: 1}, {2: 1}], [0, 1]),
        ([{1: 2, 2: 3}] * 3, [0, 0, 0]),
        ([{1: 5}, {2: 5}, {1: 4}], [0, 1, 0]),
    ],
)
def test_names_too_small_for_the_range_of_k(pages, expected):
    assert labels(pages) == expected


def test_constraints_hold_in_every_cluster():
    constraints = Constraints(together=[[1, 9]], apart=[([2], [3]), ([16], [17])])
    found = labels([*TWO_KINDS, {}, {}], constraints)
    assert found[1] == found[9]
    assert found[2] != found[3]
    assert found[16] != found[17]


def test_pages_beyond_the_sample_go_to_their_nearest_medoid(monkeypatch):
    monkeypatch.setattr(medoids, "SAMPLE", 16)
    assert labels([{page % 2: 30, 1000 + page: 1} for page in range(60)]) == [0, 1] * 30


@settings(max_examples=40)
@given(
    st.lists(st.dictionaries(st.integers(0, 6), st.integers(1, 9)), min_size=1, max_size=40), st.integers()
)
def test_order_and_batching_do_not_matter(pages, seed):
    order = random.Random(seed).sample(range(len(pages)), len(pages))
    assert labels(pages, batches=[order[at : at + 7] for at in range(0, len(order), 7)]) == labels(pages)
