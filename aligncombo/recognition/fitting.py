"""Fits MaxEnt and the two baselines of section 3.4.6. Class 0 is the one that holds."""

from collections.abc import Callable

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from aligncombo.core.arrays import Floats, Ints

Fit = Callable[[Floats, Ints, int], Floats]
"""From features, each row's class and the number of classes, to a classifier's weights."""
_STEEPNESS = 2.0
"""BASE2's logit grows this much with each standard deviation past a threshold."""


def maxent(x: Floats, y: Ints, classes: int, penalty: float = 1.0) -> Floats:
    """Features are scaled to [-1, 1], as in the thesis, and the scaling folded into the weights."""
    if not x.shape[1]:
        return np.log(np.bincount(y, minlength=classes) + 1.0)[None]
    low, high = x.min(0), x.max(0)
    middle, scale = (high + low) / 2, 2 / np.where(high > low, high - low, np.inf)
    # One blank example of each class lets any gold be fitted, however one-sided.
    scaled = np.vstack([(x - middle) * scale, np.zeros((classes, x.shape[1]))])
    with config_context(assume_finite=True, skip_parameter_validation=True):
        regression = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-3)
        regression.fit(scaled, np.append(y, range(classes)))
    slopes = regression.coef_.T * scale[:, None]
    weights = np.vstack([slopes, regression.intercept_ - middle @ slopes])
    return weights if classes > 2 else np.hstack([0 * weights, weights])


def always_holds(x: Floats, y: Ints, classes: int) -> Floats:
    return np.vstack([np.zeros((x.shape[1], classes)), 20.0 * (np.arange(classes) == 0)])


def best_thresholds(x: Floats, y: Ints, classes: int) -> Floats:
    """The one feature, with a threshold between each two classes, that gets the most rows right."""
    weights, most = np.zeros((x.shape[1] + 1, classes)), -1
    for column, sign in np.ndindex(x.shape[1], 2):
        scale = (1, -1)[sign] * _STEEPNESS / (x[:, column].std() or np.inf)
        values, places = np.unique(x[:, column] * scale, return_inverse=True)
        cuts = np.concatenate([values[:1] - 1, (values[1:] + values[:-1]) / 2, values[-1:] + 1])
        below = [
            np.append(0, np.bincount(places[y == k], minlength=len(values)).cumsum())
            for k in range(classes)
        ]
        # With three classes the middle one lies between the cuts; with two they are one cut.
        lower = below[-1] - below[1]
        right = np.maximum.accumulate(lower) + below[1] + below[0][-1] - below[0]
        if right.max() > most:
            most, upper = right.max(), right.argmax()
            steps = cuts[[upper, lower[: upper + 1].argmax()][: classes - 1]]
            weights[:] = 0
            weights[column] = scale * np.arange(classes)[::-1]
            weights[-1, :-1] = -steps[::-1].cumsum()[::-1]
    return weights


def answers(weights: Floats, x: Floats) -> Ints:
    return (x @ weights[:-1] + weights[-1]).argmax(1)


def out_of_fold(fit: Fit, x: Floats, y: Ints, classes: int, folds: Ints) -> Ints:
    found = np.zeros_like(y)
    for held in (folds == fold for fold in np.unique(folds)):
        found[held] = answers(fit(x[~held], y[~held], classes), x[held])
    return found
