import csv
import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.evaluate.corpus import Labelled, read_set
from namesakes.evaluate.scores import BASELINES, Scores, f_measure, score, uir
from namesakes.evaluate.trials import Shape, Trial, baseline, run_trials
from namesakes.evaluate.weps import read_weps
from tests.methods.pages import recipe

OFFICIAL = {
    "BEP": "precision",
    "BER": "recall",
    "FMeasure_0.5_BEP-BER": "f",
    "P": "purity",
    "IP": "inverse_purity",
    "FMeasure_0.5_P-IP": "purity_f",
}


def test_every_name_and_baseline_rounds_to_the_official_scorers(weps):
    corpus = read_weps(weps / "weps1-test")
    for name in BASELINES:
        trial = baseline(corpus, name)
        ours = {n.replace(" ", "_"): a.scores for n, a in trial.answers.items()} | {"Average": trial.mean}
        with (
            weps / f"weps1-test/official_scores/{name.upper().replace('-', '_')}_BASELINE.eval"
        ).open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        assert len(rows) == len(ours) == 31
        for row in rows:
            found = {column: getattr(ours[row["topic"]], field) for column, field in OFFICIAL.items()}
            expected = {column: float(row[column]) for column in OFFICIAL}
            assert found == pytest.approx(expected, abs=0.005 + 1e-9), (name, row["topic"])


CLUSTERS = st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def independent(reference):
    return runpy.run_path(str(reference / "tools" / "score.py"))["score_name"]


@given(CLUSTERS, CLUSTERS)
def test_bcubed_agrees_with_the_independent_scorer(independent, people, clusters):
    answer = {page: {n for n, c in enumerate(clusters) if page in c} for page in set().union(*clusters)}
    assert score(people, clusters)[:3] == pytest.approx(independent(people, answer)[:3])


def test_alpha_of_a_fifth_favours_recall():
    scores = score(["ab", "cd"], ["abcd"])
    assert (scores.f, scores.f_02, scores.purity_f_02) == pytest.approx((2 / 3, 5 / 6, 5 / 6))
    assert f_measure(1, 0.5, 0.2) == pytest.approx(5 / 9)


def test_uir_counts_only_unanimous_names():
    def names(*pairs):
        return [Scores(*pair, *[0] * 6) for pair in pairs]

    first = names((0.9, 0.9), (0.9, 0.5), (0.9, 0.1), (0.5, 0.5), (0.1, 0.1))
    second = names(*[(0.5, 0.5)] * 5)
    assert (uir(first, second), uir(second, first)) == (0.2, -0.2)


def test_the_run_statistics():
    trial = Trial("test")
    trial.add(
        Labelled("A B", dict.fromkeys("abcdefghi"), [["a"]]), ["abcd", "ef", "g", "hi"], frozenset("hi")
    )
    assert trial.shape == Shape(pages=9, clusters=3, singletons=1, empty=2, population=3, largest=4)


def test_both_methods_reach_their_figures_on_web(reference):
    corpus = read_set(reference / "data" / "web.jsonl.gz")
    assert run_trials(corpus, [recipe("long-shi")])[0].mean.f >= 0.84
    some = corpus[::4]  # stemming is slow
    assert run_trials(some, [recipe("k-medoids")])[0].mean.f > baseline(some, "one-in-one").mean.f
