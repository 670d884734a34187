"""Fits MaxEnt and the two baselines of section 3.4.6. Class 0 is the one that holds."""

from collections.abc import Callable
from itertools import product

import numpy as np

from aligncombo.core.arrays import Floats, Ints
from aligncombo.learning.softmax import Softmax, fit_softmax

Fit = Callable[[Floats, Ints, int], Softmax]
"""It takes the features, each row's class and the number of classes."""
_STEEPNESS = 2.0
"""BASE2's logit grows this much with each standard deviation past a threshold."""


def maxent(x: Floats, y: Ints, classes: int, penalty: float = 1.0) -> Softmax:
    """Features are scaled to [-1, 1], as in the thesis, and the scaling folded into the weights."""
    low, high = x.min(0), x.max(0)
    middle, scale = (high + low) / 2, 2 / np.where(high > low, high - low, np.inf)
    scaled = fit_softmax((x - middle) * scale, y, classes, penalty)
    slopes = scaled.slopes * scale[:, None]
    return Softmax(slopes, scaled.bias - middle @ slopes)


def always_holds(x: Floats, y: Ints, classes: int) -> Softmax:
    return Softmax(np.zeros((x.shape[1], classes)), 20.0 * (np.arange(classes) == 0))


def best_thresholds(x: Floats, y: Ints, classes: int) -> Softmax:
    """The one feature, with a threshold between each two classes, that gets the most rows right."""
    slopes, bias, most = np.zeros((x.shape[1], classes)), np.zeros(classes), -1
    for column, sign in product(range(x.shape[1]), (1, -1)):
        scale = sign * _STEEPNESS / (x[:, column].std() or np.inf)
        right, cuts = _best_cuts(x[:, column] * scale, y, classes)
        if right > most:
            most = right
            slopes[:] = 0
            slopes[column] = scale * np.arange(classes)[::-1]
            bias[:-1] = -cuts.cumsum()[::-1]
    return Softmax(slopes, bias)


def _best_cuts(feature: Floats, y: Ints, classes: int) -> tuple[int, Floats]:
    """How many rows are right, and the rising cuts, where class 0 has the highest values."""
    values, places = np.unique(feature, return_inverse=True)
    cuts = np.concatenate([values[:1] - 1, (values[1:] + values[:-1]) / 2, values[-1:] + 1])
    below = [
        np.append(0, np.bincount(places[y == k], minlength=len(values)).cumsum())
        for k in range(classes)
    ]
    # With three classes the middle one lies between the cuts; with two they are one cut.
    gain_of_lower = below[-1] - below[1]
    right = np.maximum.accumulate(gain_of_lower) + below[1] + below[0][-1] - below[0]
    upper = right.argmax()
    lower = gain_of_lower[: upper + 1].argmax()
    return int(right.max()), cuts[[lower, upper] if classes == 3 else [upper]]
