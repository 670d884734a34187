"""Logistic regression for a table that is wide or sparse, or for more than two classes."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats, Ints
from aligncombo.learning.features import Column


@dataclass(frozen=True)
class Softmax:
    """`slopes` has a row for each feature and a column for each class."""

    slopes: Floats
    bias: Floats

    def logits(self, table: Column) -> Floats:
        # einsum, unlike BLAS, gives a row the same sum whatever its neighbours are.
        return np.asarray(np.einsum("nf,fc->nc", table, self.slopes) + self.bias)

    def probabilities(self, table: Column) -> Floats:
        logits = self.logits(table)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def answers(self, table: Column) -> Ints:
        return np.asarray(self.logits(table).argmax(1))


def fit_softmax(
    table: Any, labels: Column, classes: int, penalty: float = 1.0, weights: Floats | None = None
) -> Softmax:
    """With two classes, the first has no weights, so the second's logit is its log odds."""
    from scipy import sparse
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if not table.shape[1]:
        return Softmax(np.zeros((0, classes)), np.log1p(np.bincount(labels, minlength=classes)))
    # One blank example of each class lets any gold be fitted, however one-sided.
    blanks = np.zeros((classes, table.shape[1]))
    if sparse.issparse(table):
        table = sparse.vstack([table, sparse.csr_array(blanks)], "csr")
        regression = LogisticRegression(C=1 / penalty, solver="newton-cg", tol=3e-4)
    else:
        table = np.vstack([table, blanks])
        regression = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-3)
    weights = None if weights is None else np.append(weights, np.ones(classes))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        regression.fit(table, np.append(labels, range(classes)), weights)
    slopes, bias = regression.coef_.T, regression.intercept_
    if classes == 2:
        return Softmax(np.hstack([np.zeros_like(slopes), slopes]), np.append(0, bias))
    return Softmax(slopes, bias)
