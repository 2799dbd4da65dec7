"""The learned judge of whether two groups of pages are one person: a small network, as plain data."""

from collections.abc import Collection, Mapping
from importlib.resources import files
from math import factorial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from namesakes.errors import NamesakesError
from namesakes.methods.evidence import ALL_FEATURES, ALONE, FEATURES, SUGGESTION, TOGETHER, Kind

Floats = NDArray[np.floating[Any]]
Features = Mapping[str, Floats]  # Each has an entry for every pair of groups, or for every page.


class Input(Struct, forbid_unknown_fields=True):
    """One feature's way into the network."""

    low: float  # A value is held within the range that was seen in training.
    high: float
    mean: float
    scale: float
    weights: list[float]  # There is one for each hidden unit.


class Network(Struct, forbid_unknown_fields=True):
    """One hidden layer of rectified linear units. The output is the log odds."""

    inputs: dict[str, Input]
    biases: list[float]
    outputs: list[float]
    constant: float


class Curve(Struct, forbid_unknown_fields=True):
    """A logistic function of named terms."""

    terms: dict[str, float]
    constant: float

    def chance(self, features: Features) -> Floats:
        terms = [weight * features[name] for name, weight in self.terms.items()]
        return chance_of(np.sum(terms, axis=0) + self.constant)


class Calibration(Struct, forbid_unknown_fields=True):
    together: Curve  # that a page is about the main person of its group
    alone: Curve  # that a lone page is its person's only one
    suggestion: Curve  # that two groups which were left apart are one person


class Stock(Struct, forbid_unknown_fields=True):
    """The units that stand near the names of many strangers, such as "profile" or "police said"."""

    units: list[int]  # short hashes, ascending
    people: list[int]  # how many labelled people had each on their pages
    halving: float  # A unit that so many people had counts for half.


class Parameters(Struct, forbid_unknown_fields=True):
    """The file."""

    made_by: str
    network: Network
    calibration: Calibration
    stock: Stock


class Discounts:
    """What each unit's weight is multiplied by, for being a stock one."""

    def __init__(self, stock: Stock) -> None:
        # The last entry stands for every unit that is not listed.
        self._units = np.array(stock.units, np.uint32)
        self._factors = 1 / (1 + np.array([*stock.people, 0], np.float32) / np.float32(stock.halving))
        self._padded = np.append(self._units, np.uint32(0))

    def of(self, units: NDArray[np.uint32]) -> Floats:
        places = self._units.searchsorted(units)
        return self._factors[np.where(self._padded[places] == units, places, -1)]


class Judge:
    """Evaluates a network."""

    def __init__(self, network: Network) -> None:
        self._names = list(network.inputs)
        ranges = [(each.low, each.high, each.mean, each.scale) for each in network.inputs.values()]
        self._lows, self._highs, self._means, self._scales = np.array(ranges, np.float32).T
        self._weights = np.array([each.weights for each in network.inputs.values()], np.float32)
        self._biases = np.array(network.biases, np.float32)
        self._outputs = np.array(network.outputs, np.float32)
        self._constant = network.constant

    def __call__(self, features: Features) -> Floats:
        """The log odds of each pair."""
        return self._output(self.standardise(features))

    def standardise(self, features: Features) -> Floats:
        """A row for each pair, in which 0 is a feature's mean over the pairs seen in training."""
        rows = np.array([features[name] for name in self._names], np.float32).T
        standard: Floats = (rows.clip(self._lows, self._highs) - self._means) / self._scales
        return standard

    def shares(self, pair: Features) -> tuple[float, dict[Kind, float]]:
        """The log odds of an average pair, and what each kind of evidence adds to them for this one.

        They are Shapley values: what a kind adds when it is revealed, averaged over every order in which
        the kinds could be revealed. So they sum to the pair's log odds exactly.
        """
        count = len(FEATURES)
        subsets = np.arange(1 << count)  # Each bit says whether a kind is revealed.
        bits = {name: bit for bit, names in enumerate(FEATURES.values()) for name in names}
        revealed = subsets[:, None] >> np.array([bits[name] for name in self._names]) & 1
        odds = self._output(self.standardise(pair) * revealed)
        orders = np.array([factorial(size) * factorial(count - size - 1) for size in range(count)])
        shares = {}
        for bit, kind in enumerate(FEATURES):
            without = subsets[subsets >> bit & 1 == 0]
            gains = odds[without | 1 << bit] - odds[without]
            shares[kind] = float(np.average(gains, weights=orders[np.bitwise_count(without)]))
        return float(odds[0]), shares

    def _output(self, standard: Floats) -> Floats:
        hidden = np.maximum(standard @ self._weights + self._biases, 0)
        odds: Floats = hidden @ self._outputs + self._constant
        return odds


class Scorer:
    """The parameters, ready for use."""

    def __init__(self, parameters: Parameters) -> None:
        _check(parameters)
        self.parameters = parameters
        self.judge = Judge(parameters.network)
        self.discounts = Discounts(parameters.stock)
        self.calibration = parameters.calibration
        self.digest = xxh3_64_hexdigest(msgspec.json.encode(msgspec.structs.replace(parameters, made_by="")))


def load_scorer(path: str | None) -> Scorer:
    """The scorer in a file, or the shipped one."""
    source = Path(path) if path else files("namesakes") / "data" / "scorer.json"
    try:
        return Scorer(msgspec.json.decode(source.read_bytes(), type=Parameters))
    except (OSError, ValueError, OverflowError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NamesakesError(
            f"Cannot use the scorer {source}: {cause}. `namesakes train --method default` fits one."
        ) from None


def chance_of(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def _check(parameters: Parameters) -> None:
    network, curves, stock = parameters.network, parameters.calibration, parameters.stock
    named: list[tuple[Collection[str], Collection[str]]] = [
        (network.inputs, ALL_FEATURES),
        (curves.together.terms, TOGETHER),
        (curves.alone.terms, ALONE),
        (curves.suggestion.terms, SUGGESTION),
    ]
    if not all(names and set(names) <= set(known) for names, known in named):
        raise ValueError("it was fitted on other features")
    widths = {len(network.biases), len(network.outputs), *(len(i.weights) for i in network.inputs.values())}
    if len(widths) > 1 or len(stock.units) != len(stock.people):
        raise ValueError("its lists differ in length")
    if min(stock.halving, *(each.scale for each in network.inputs.values())) <= 0:
        raise ValueError("a scale is not above 0")
