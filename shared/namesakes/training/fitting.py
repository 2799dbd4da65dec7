"""Fit a scorer on the pairs of groups that its own linkage meets."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from namesakes.cluster.edges import Floats
from namesakes.errors import NamesakesError
from namesakes.methods.evidence import ALONE, SUGGESTION, TOGETHER
from namesakes.methods.method import Method
from namesakes.methods.scorer import Calibration, Curve, Discounts, Features, Judge, Parameters
from namesakes.training.exercises import make_exercises
from namesakes.training.names import TrainingName
from namesakes.training.networks import fit_curve, fit_network, tune_network
from namesakes.training.practice import Examples, Outcomes, Practice
from namesakes.training.stock import StockCounts

_TUNING_DRAWS = 2000  # of examples, for each name
_LEAST_TO_CALIBRATE = 200  # examples of either outcome


def fit_scorer(names: Sequence[TrainingName], method: Method, made_by: str = "") -> Parameters:
    """From nothing. Each fit links the exercises, and the next learns from the pairs that it met."""
    counts = StockCounts(names)
    practices = _practices(names, method, counts)
    network = fit_network(Examples.joined([p.verdicts(_first_guess) for p in practices[::4]]), 1, 200_000)
    earlier = [practice.verdicts(Judge(network)) for practice in practices[1::3]]
    judge = Judge(fit_network(Examples.joined(earlier), 2, 300_000))
    network = fit_network(Examples.joined(earlier + [p.verdicts(judge) for p in practices]), 10, 700_000)

    outcomes = _outcomes(practices, Judge(network))
    curves = map(fit_curve, outcomes, (TOGETHER, ALONE, SUGGESTION))
    return Parameters(made_by, network, Calibration(*curves), counts.without())


def tune_scorer(
    start: Parameters, names: Sequence[TrainingName], method: Method, made_by: str = ""
) -> Parameters:
    """Adjust a scorer to some more names. A curve is fitted again only if they give enough examples."""
    counts = StockCounts(names, start.stock)
    practices, judge = _practices(names, method, counts), Judge(start.network)
    examples = Examples.joined([practice.verdicts(judge) for practice in practices])
    if examples.truths.all() or not examples.truths.any():
        raise NamesakesError(
            "Training needs alike pages that are about one person, and others that are about two."
        )
    network = tune_network(start.network, examples, _TUNING_DRAWS * len(names))

    def curve(examples: Examples, old: Curve, terms: Sequence[str]) -> Curve:
        enough = np.bincount(examples.truths, minlength=2).min() >= _LEAST_TO_CALIBRATE
        return fit_curve(examples, terms) if enough else old

    outcomes, old = _outcomes(practices, Judge(network)), start.calibration
    calibration = Calibration(
        curve(outcomes.together, old.together, TOGETHER),
        curve(outcomes.alone, old.alone, ALONE),
        curve(outcomes.suggestion, old.suggestion, SUGGESTION),
    )
    return Parameters(made_by, network, calibration, counts.without())


def _practices(names: Sequence[TrainingName], method: Method, counts: StockCounts) -> list[Practice]:
    discounts = cache(lambda unseen: Discounts(counts.without(unseen)))
    return [Practice(exercise, method, discounts(exercise.unseen)) for exercise in make_exercises(names)]


def _outcomes(practices: list[Practice], judge: Judge) -> Outcomes:
    found = [practice.outcomes(judge) for practice in practices]
    return Outcomes(*(Examples.joined(list(parts)) for parts in zip(*found, strict=True)))


def _first_guess(features: Features) -> Floats:
    """Two groups are one person if their cosine is above 0.1. It serves only to meet the first pairs."""
    return 3 * (features["whole_overall"] - math.log(0.1))
