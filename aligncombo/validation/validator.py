"""The fitted MaxEnt model, as tables: a logit is a sum of one term for each feature."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats
from aligncombo.learning.linear import sigmoid
from aligncombo.validation.measuring import Features


@dataclass(frozen=True)
class Curve:
    """A number's share of the logit: a straight line between each two knots, and beyond them."""

    feature: str
    knots: Floats
    offsets: Floats
    slopes: Floats

    def __call__(self, values: Floats) -> Floats:
        pieces = np.searchsorted(self.knots, values, "right")
        return self.offsets[pieces] + self.slopes[pieces] * values


@dataclass(frozen=True)
class Scorer:
    """The weights for one kind of proposal."""

    bias: float
    curves: list[Curve]
    categories: dict[str, dict[str, float]]

    def logits(self, features: Features, rows: NDArray[np.intp]) -> Floats:
        total = np.full(len(rows), self.bias)
        for curve in self.curves:
            column: Any = features.columns.get(curve.feature)
            total += curve(np.zeros(len(rows)) if column is None else column[rows])
        for name, weights in self.categories.items():
            if (column := features.columns.get(name)) is not None:
                total += np.fromiter(map(weights.get, column[rows], repeat(0.0)), float, len(rows))
        return total

    def shares(self, features: Features, rows: NDArray[np.intp]) -> dict[str, Floats]:
        """Each feature's part of the logit; for a number, beyond that of its middle value."""
        parts: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(len(rows)))
        for curve in self.curves:
            if (column := features.columns.get(curve.feature)) is not None:
                middle = np.median(curve.knots, keepdims=True)
                parts[curve.feature] += curve(column[rows].astype(float)) - curve(middle)
        for name, weights in self.categories.items():
            if (column := features.columns.get(name)) is not None:
                parts[name] += np.array([weights.get(category, 0.0) for category in column[rows]])
        return parts

    def feature_names(self) -> set[str]:
        return {curve.feature for curve in self.curves}.union(self.categories)

    def plus(self, other: "Scorer", factor: float) -> "Scorer":
        """The scorer whose logit is this one's plus `factor` times the other's."""
        curves = [
            Curve(c.feature, c.knots, c.offsets * factor, c.slopes * factor) for c in other.curves
        ]
        categories = {name: dict(weights) for name, weights in self.categories.items()}
        for name, weights in other.categories.items():
            merged = categories.setdefault(name, {})
            for category, weight in weights.items():
                merged[category] = merged.get(category, 0.0) + factor * weight
        return Scorer(self.bias + factor * other.bias, self.curves + curves, categories)


@dataclass(frozen=True)
class Validator:
    """Gives the probability that a proposal is an atomic pair of the gold."""

    scorers: list[Scorer]

    def probabilities(self, features: Features) -> Floats:
        logits = np.zeros(len(features.kinds))
        for kind, scorer in enumerate(self.scorers):
            if len(rows := np.flatnonzero(features.kinds == kind)):
                logits[rows] = scorer.logits(features, rows)
        return sigmoid(logits.clip(-30, 30))

    def reasons(self, features: Features, count: int) -> list[tuple[tuple[str, float], ...]]:
        """For each proposal, the features that move its logit most, and by how much."""
        found: list[tuple[tuple[str, float], ...]] = [()] * len(features.kinds)
        for kind, scorer in enumerate(self.scorers):
            shares = scorer.shares(features, rows := np.flatnonzero(features.kinds == kind))
            names = list(shares)
            for row, values in zip(rows, np.array(list(shares.values())).T, strict=False):
                strongest = np.argsort(-np.abs(values), kind="stable")[:count]
                found[row] = tuple((names[k], round(float(values[k]), 2)) for k in strongest)
        return found

    def feature_names(self) -> list[str]:
        return sorted({name for scorer in self.scorers for name in scorer.feature_names()})

    def arrays(self) -> dict[str, Any]:
        """`layout` is JSON; `numbers` holds each curve's knots, offsets and slopes in turn."""
        layout = [
            [scorer.bias, [[c.feature, len(c.knots)] for c in scorer.curves], scorer.categories]
            for scorer in self.scorers
        ]
        curves = [curve for scorer in self.scorers for curve in scorer.curves]
        numbers = [array for c in curves for array in (c.knots, c.offsets, c.slopes)]
        return {
            "layout": np.frombuffer(json.dumps(layout).encode(), np.uint8),
            "numbers": np.concatenate([np.zeros(0), *numbers]),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Validator":
        numbers, scorers = arrays["numbers"], []
        for bias, sizes, categories in json.loads(arrays["layout"].tobytes()):
            curves = []
            for feature, size in sizes:
                *own, numbers = np.split(numbers, [size, 2 * size + 1, 3 * size + 2])
                curves.append(Curve(feature, *own))
            scorers.append(Scorer(bias, curves, categories))
        return cls(scorers)
