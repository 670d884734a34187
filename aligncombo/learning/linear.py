"""Logistic regression over named features."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.learning.features import Column, Columns, as_table

_BOUNDS = {1: (0, None), -1: (None, 0), 0: (None, None)}


def sigmoid(logits: Column) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))


def log_losses(logits: Column, targets: Column) -> Floats:
    """For each example. A target is a label, or the share of people who said yes."""
    return np.asarray(np.logaddexp(0, logits) - targets * logits)


@dataclass(frozen=True)
class Linear:
    """A weight for each feature that counts. The weight `bias` needs no column."""

    weights: Mapping[str, float]

    def logits(self, columns: Columns) -> Floats:
        with_bias = {"bias": np.ones(len(next(iter(columns.values())))), **columns}
        terms = [weight * with_bias[name] for name, weight in self.weights.items()]
        return np.asarray(np.sum(terms, axis=0))

    def probabilities(self, columns: Columns) -> Floats:
        return sigmoid(self.logits(columns))

    def rounded(self, digits: int = 3) -> dict[str, float]:
        """The weights, to store as JSON."""
        return {name: round(weight, digits) for name, weight in self.weights.items()}


def fit_linear(
    columns: Columns,
    targets: Column,
    *,
    importance: Column | float = 1.0,
    penalty: float = 1.0,
    prior: Column | float = 0.0,
    signs: Mapping[str, int] | None = None,
    free_bias: bool = True,
) -> Linear:
    """Ridge logistic regression on labels or shares, each of which counts by its `importance`.

    `prior` is an earlier model's logits: only a correction to add to them is learned.
    `signs` holds a weight at or above zero (1), or at or below it (-1).
    With `free_bias`, the model has a weight `bias`, which the penalty leaves alone.
    """
    from scipy.optimize import minimize

    if free_bias:
        columns = {"bias": np.ones(len(targets)), **columns}
    table = as_table(columns).astype(float)
    penalties = np.array([0.0 if free_bias and name == "bias" else penalty for name in columns])

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logits = prior + table @ weights
        loss = np.sum(importance * log_losses(logits, targets)) + penalties @ weights**2 / 2
        errors = importance * (sigmoid(logits) - targets)
        return loss, errors @ table + penalties * weights

    bounds = [_BOUNDS[(signs or {}).get(name, 0)] for name in columns]
    start = np.zeros(len(columns))
    found = minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B")
    return Linear(dict(zip(columns, found.x.tolist(), strict=True)))
