import json
from importlib.resources import files
from itertools import permutations

import numpy as np
import pytest

from namesakes.errors import NamesakesError
from namesakes.methods.evidence import FEATURES, Kind
from namesakes.methods.recipe import scorer_of
from namesakes.methods.scorer import load_scorer
from tests.methods.pages import recipe

SHIPPED = (files("namesakes") / "data" / "scorer.json").read_text()


def using(path, change=lambda _: None):
    change(parameters := json.loads(SHIPPED))
    path.write_text(json.dumps(parameters))
    return recipe("default", clustering={"scorer": str(path)})


def test_a_scorer_is_fingerprinted_by_content(tmp_path):
    copy = using(tmp_path / "copy.json", lambda parameters: parameters.update(made_by="someone else"))
    assert copy.fingerprint == recipe("default").fingerprint
    changed = using(tmp_path / "copy.json", lambda parameters: parameters["network"].update(constant=7))
    assert changed.fingerprint != copy.fingerprint
    with pytest.raises(NamesakesError, match=r"has changed.*namesakes reindex"):
        scorer_of(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda p: p["network"]["inputs"].update(height=p["network"]["inputs"]["groups"]), "other features"),
        (lambda p: p["calibration"]["alone"].update(terms={}), "other features"),
        (lambda p: p["network"]["biases"].pop(), "differ in length"),
        (lambda p: p["network"]["inputs"]["groups"].update(scale=0), "scale"),
        (lambda p: p["stock"]["units"].__setitem__(0, -1), "out of bounds"),
        (lambda p: p.pop("network"), "network"),
    ],
)
def test_a_damaged_scorer_is_refused_with_the_cause(tmp_path, change, cause):
    with pytest.raises(NamesakesError, match=rf"bad\.json: .*{cause}.*namesakes train"):
        using(tmp_path / "bad.json", change)


@pytest.mark.parametrize("seed", range(3))
def test_shares_are_the_mean_gain_over_all_orders_and_sum_to_the_log_odds(seed):
    scorer, chance = load_scorer(None), np.random.default_rng(seed)
    inputs = scorer.parameters.network.inputs
    average = {name: np.array([each.mean]) for name, each in inputs.items()}
    unusual = {name: np.array([chance.uniform(each.low, each.high)]) for name, each in inputs.items()}
    kinds = [list(Kind)[number] for number in chance.choice(len(Kind), 4, replace=False)]

    gains = dict.fromkeys(Kind, 0)
    for order in permutations(kinds):
        pair = dict(average)
        for kind in order:
            before = scorer.judge(pair)[0]
            pair |= {name: unusual[name] for name in FEATURES[kind]}
            gains[kind] += (scorer.judge(pair)[0] - before) / 24
    baseline, shares = scorer.judge.shares(pair)
    assert shares == pytest.approx(gains, abs=1e-3)
    assert baseline + sum(shares.values()) == pytest.approx(scorer.judge(pair)[0], abs=1e-3)
