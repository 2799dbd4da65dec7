"""The measures and features, which are computed in arrays, against plain ones."""

import math
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from namesakes.cluster.index import Index
from namesakes.cluster.measures import Measure, tellingness
from namesakes.cluster.odds import OddsLinkage
from namesakes.cluster.partition import UNCONSTRAINED
from namesakes.messages import Flag
from namesakes.methods.evidence import ALL_FEATURES
from namesakes.methods.recipe import scorer_of
from namesakes.text.background import STEP
from namesakes.weigh.vectors import vectors_of
from tests.cluster.test_default import METHOD, RECIPE
from tests.cluster.test_strangers import CRIME, made_up
from tests.methods.pages import document

RULES = METHOD.clustering.linkage


def linker_of(seed):
    chance = random.Random(seed)
    words = CRIME.split() + CRIME.split()[:8] * 3 + [made_up(chance) for _ in range(40)]
    texts = ("Ada Quill " + " ".join(chance.choices(words, k=chance.randrange(5, 70))) for _ in range(40))
    vectors = vectors_of(
        [document(text, url=f"https://{n}.example/") for n, text in enumerate(texts)], RECIPE
    )
    index = Index(METHOD.similarity)
    change = index.update({bytes([n]): vector for n, vector in enumerate(vectors)})
    return OddsLinkage(METHOD, scorer_of(RECIPE)).linker(index, change, UNCONSTRAINED)


def cosine(ours, theirs):
    norms = math.hypot(*ours.values()) * math.hypot(*theirs.values())
    return sum(weight * theirs.get(unit, 0) for unit, weight in ours.items()) / norms if norms else 0


def weights_of(vector):
    stock, details = scorer_of(RECIPE).parameters.stock, vector.details
    people = dict(zip(stock.units, stock.people, strict=True))
    units = vector.hashes.tolist()
    columns = {
        Measure.NEAR: vector.weights,
        Measure.UNUSUAL: vector.weights / [1 + people.get(unit % 2**32, 0) / stock.halving for unit in units],
        Measure.RARE: vector.weights * np.maximum(details.rarities * STEP - RULES.rare_idf, 0),
        Measure.BESIDE: details.beside,
    }
    weights = {measure: dict(zip(units, column.tolist(), strict=True)) for measure, column in columns.items()}
    page = dict(zip(details.page_words.tolist(), details.page_weights.tolist(), strict=True))
    return weights | {Measure.PAGE: page}


def words_of(vector):
    worth = tellingness(vector.details.rarities, vector.details.flags, RULES)
    is_word = vector.details.flags & Flag.WORD > 0
    return dict(zip(vector.hashes[is_word].tolist(), worth[is_word].tolist(), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_measures_equal_plain_ones(seed):
    linker = linker_of(seed)
    weights, words = ([of(vector) for vector in linker.index.vectors] for of in (weights_of, words_of))
    holders = Counter(word for page in words for word in page)
    assert min(holders.values()) <= RULES.topic_pages < max(holders.values())
    for first, second, measures in zip(*linker.evidence, strict=True):
        for measure, ours in weights[first].items():
            assert measures[measure] == pytest.approx(cosine(ours, weights[second][measure]), abs=1e-4)
        shared = [(word, words[first][word]) for word in words[first].keys() & words[second].keys()]
        telling = [worth for word, worth in shared if worth == 1 or holders[word] <= RULES.topic_pages]
        assert measures[Measure.WORDS] == len(telling)
        assert measures[Measure.TELLING] == pytest.approx(sum(telling), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_features_of_groups_equal_plain_ones(seed):
    linker, chance = linker_of(seed), random.Random(seed)
    labels = np.array([node if node < 8 else chance.randrange(8) for node in range(40)])
    groups = linker.groups(linker.evidence).merged(labels)
    features = linker.links(groups).features(np.arange(len(groups.firsts)))
    assert set(ALL_FEATURES) <= features.keys()

    sums, sizes = Counter(), Counter(labels.tolist())
    for first, second, measures in zip(*linker.evidence, strict=True):
        sums[frozenset(labels[[first, second]].tolist())] += float(measures[Measure.NEAR])
    norms = {group: math.sqrt(sizes[group] + 2 * sums[frozenset([group])]) for group in sizes}
    cosines = {(a, b): sums[frozenset((a, b))] / norms[a] / norms[b] for a, b in combinations(range(8), 2)}
    for link, pair in enumerate(zip(groups.firsts.tolist(), groups.seconds.tolist(), strict=True)):
        rivals = [max(c for other, c in cosines.items() if end in other and other != pair) for end in pair]
        names = "whole_near", "smaller_rival_near", "larger_rival_near"
        whole, *found = (math.exp(features[name][link]) - RULES.floor for name in names)
        assert whole == pytest.approx(cosines[pair], abs=1e-4)
        assert sorted(found) == pytest.approx(sorted(rivals), abs=1e-4)
        assert math.exp(features["smaller_pages"][link]) == pytest.approx(min(sizes[end] for end in pair))
