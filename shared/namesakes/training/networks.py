"""Fit the scorer's network and its curves with scikit-learn, and write them as plain data."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from namesakes.cluster.edges import Floats
from namesakes.methods.evidence import ALL_FEATURES
from namesakes.methods.scorer import Curve, Input, Judge, Network
from namesakes.training.practice import Examples

_UNITS = 24
_PENALTY = 1.5  # A strong one, since what is known of a whole name is learnt from few names.
_BATCH = 512
_RATES = (0.01, 0.005, 0.002, 0.0005)  # of learning, in turn
_TUNING_RATES = (0.0005, 0.0002)


def fit_network(examples: Examples, members: int, draws: int) -> Network:
    """The mean of several small networks, which is one wider network. Each sees so many examples."""
    rows, _, weights = examples
    means = np.average(rows, axis=0, weights=weights)
    scales = np.sqrt(np.average((rows - means) ** 2, axis=0, weights=weights)) + 0.001
    standard = examples._replace(rows=((rows - means) / scales).astype(np.float32))
    models = [_train(_model(_UNITS, seed), standard, _RATES, draws, seed) for seed in range(members)]
    ranges = np.column_stack([rows.min(axis=0), rows.max(axis=0), means, scales])
    return _export(models, dict(zip(ALL_FEATURES, map(_plain, ranges), strict=True)))


def tune_network(network: Network, examples: Examples, draws: int) -> Network:
    """Go on from a fitted network in small steps, so that a few names adjust it and do not replace it."""
    rows = Judge(network).standardise(dict(zip(ALL_FEATURES, examples.rows.T, strict=True)))
    model = _model(len(network.biases), 0).set_params(alpha=0)
    _fit(model, np.zeros((2, rows.shape[1]), np.float32), [False, True])  # This only gives it its shape.
    model.coefs_[0][:] = [each.weights for each in network.inputs.values()]
    model.coefs_[1][:, 0] = network.outputs
    model.intercepts_[0][:] = network.biases
    model.intercepts_[1][:] = network.constant
    _train(model, examples._replace(rows=rows), _TUNING_RATES, draws, 0)
    ranges = {name: [i.low, i.high, i.mean, i.scale] for name, i in network.inputs.items()}
    return _export([model], ranges)


def fit_curve(examples: Examples, names: Sequence[str]) -> Curve:
    model = LogisticRegression(max_iter=1000)
    model.fit(examples.rows, examples.truths, examples.weights / examples.weights.mean())
    return Curve(dict(zip(names, _plain(model.coef_[0]), strict=True)), _plain(model.intercept_)[0])


def _model(units: int, seed: int) -> Any:
    return MLPClassifier(
        (units,), alpha=_PENALTY, batch_size=_BATCH, max_iter=1, warm_start=True, random_state=seed
    )


def _train(model: Any, examples: Examples, rates: Sequence[float], draws: int, seed: int) -> Any:
    """Examples are drawn by their weights, for one pass at each rate."""
    chance, shares = np.random.default_rng(seed), examples.weights / examples.weights.sum()
    both_truths = [examples.truths.argmin(), examples.truths.argmax()]  # A warm start insists on these.
    for rate in rates:
        drawn = np.append(chance.choice(len(shares), draws // len(rates), p=shares), both_truths)
        _fit(model.set_params(learning_rate_init=rate), examples.rows[drawn], examples.truths[drawn])
    return model


def _fit(model: Any, rows: Floats, truths: Any) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Got `batch_size`")
        model.fit(rows, truths)


def _export(models: list[Any], ranges: dict[str, list[float]]) -> Network:
    weights = np.hstack([model.coefs_[0] for model in models])
    biases = np.concatenate([model.intercepts_[0] for model in models])
    outputs = np.concatenate([model.coefs_[1][:, 0] for model in models]) / len(models)
    constant = np.mean([model.intercepts_[1] for model in models], axis=0)
    alive = np.abs(outputs) > 0.0005  # The penalty silences many units.
    inputs = {
        name: Input(low, high, mean, scale, _plain(row[alive]))
        for (name, (low, high, mean, scale)), row in zip(ranges.items(), weights, strict=True)
    }
    return Network(inputs, _plain(biases[alive]), _plain(outputs[alive]), _plain(constant)[0])


def _plain(values: Floats) -> list[float]:
    return [round(value, 4) for value in values.tolist()]
