"""`namesakes train` for the default method."""

import json
import re
import shutil

import numpy as np
import pytest

from namesakes.errors import NamesakesError
from namesakes.evaluate.corpus import read_set
from namesakes.methods.evidence import ALL_FEATURES
from namesakes.methods.method import load_method
from namesakes.methods.scorer import Judge, Scorer
from namesakes.training import networks
from namesakes.training.fitting import fit_scorer
from namesakes.training.held_out import scores_of
from namesakes.training.names import LabelledSet, weigh_set
from namesakes.training.practice import Examples


def test_a_tuned_scorer_is_scored_held_out_and_used_by_a_method_file(cli, small_set, tmp_path):
    scorer = tmp_path / "scorer.json"
    said = cli("train", small_set, "--method", "default", "--output", scorer)
    before, after = (float(re.search(rf", {when} .* (0\.\d+) \|\n", said)[1]) for when in ("before", "after"))
    assert before > 0.6 and after > before - 0.05
    assert json.loads(scorer.read_text())["made_by"].startswith("namesakes train small.jsonl")

    (method := tmp_path / "mine.toml").write_text('[clustering]\nscorer = "scorer.json"')
    db = "--db", f"sqlite:///{tmp_path}/namesakes.db"
    assert f"the scorer {scorer}" in cli("run", small_set, "--method", method, *db)
    with pytest.raises(NamesakesError, match="namesakes reindex"):
        cli("run", small_set, "--method", "default", *db)


def test_one_name_is_too_few(cli, small_set, tmp_path):
    one_name = shutil.copyfile(small_set, tmp_path / "one.jsonl")
    (tmp_path / "one.gold.jsonl").write_text(small_set.with_suffix(".gold.jsonl").read_text().split("\n")[0])
    with pytest.raises(NamesakesError, match="two names"):
        cli("train", one_name, "--method", "default", "--output", tmp_path / "scorer.json")
    assert not (tmp_path / "scorer.json").exists()


def examples(seed, rule):
    rows = np.random.default_rng(seed).normal(3, 2, (4000, len(ALL_FEATURES))).astype(np.float32)
    return Examples(rows, rule(rows), np.ones(len(rows)))


def accuracy(network, unseen):
    odds = Judge(network)(dict(zip(ALL_FEATURES, unseen.rows.T, strict=True)))
    return ((odds > 0) == unseen.truths).mean()


def test_a_written_network_keeps_what_was_learnt_and_tuning_goes_on_from_it():
    def first(rows):
        return np.minimum(rows[:, 0], rows[:, 5]) > 2

    def second(rows):
        return np.minimum(rows[:, 0], rows[:, 5]) > 3

    fitted = networks.fit_network(examples(0, first), 2, 200_000)
    assert accuracy(fitted, examples(1, first)) > 0.95
    assert accuracy(networks.tune_network(fitted, examples(2, second), 2), examples(1, first)) > 0.95
    tuned = networks.tune_network(fitted, examples(2, second), 100_000)
    assert accuracy(tuned, examples(3, second)) > accuracy(fitted, examples(3, second)) + 0.05


def test_a_scorer_fitted_from_nothing_tells_the_people_of_an_unseen_name_apart(reference):
    method, corpus = load_method("default"), read_set(reference / "data" / "incidents.jsonl.gz")
    *seen, unseen = weigh_set(LabelledSet("incidents", corpus[:4], invented=True), method)
    assert scores_of(unseen, method, Scorer(fit_scorer(seen, method))).f > 0.9
