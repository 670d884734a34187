"""Fits the validator: a logistic regression on binned numbers and on categories."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from aligncombo.core.arrays import Floats
from aligncombo.learning.softmax import fit_softmax
from aligncombo.validation.features.joined import Joined
from aligncombo.validation.measuring import KINDS, Features
from aligncombo.validation.validator import Curve, Scorer, Validator

_QUANTILES = np.array([0.005, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.995])
_LEAST_CATEGORY, _LEAST_CLASS = 4, 10
_PENALTY, _PENALTY_WITH_PRIOR = 1 / 0.15, 50.0
_PRIOR_SCALE = 3.0
"""The earlier model's logit enters this much larger, so that the penalty leaves it alone."""
_NEW_SCALE = (_PENALTY_WITH_PRIOR / _PENALTY) ** 0.5
"""A feature that the earlier model lacks has the penalty of a new model's."""
_JOINED_SCALE = 20.0
"""A few terms must be enough for a new aligner to overrule a validator that is sure of itself."""


class Rehearsal(NamedTuple):
    """Proposals beside the gold's, each with the probability to keep, and how much each counts."""

    features: Features
    probabilities: Floats
    weight: float


@dataclass(frozen=True)
class MaxEnt:
    """`discretise` cuts numbers into bins, as the paper does; otherwise ramps join them.

    `balance` draws as many negatives as there are positives. With a `prior`, only a correction
    to that validator is learned, which a few hundred pairs suffice for. A `rehearsal` confines
    it to what is special about the gold.
    """

    discretise: bool = False
    balance: bool = False
    seed: int = 0
    prior: Validator | None = None
    rehearsal: Rehearsal | None = None

    def fit(self, features: Features, labels: NDArray[np.bool_]) -> Validator:
        weights = np.ones(len(labels))
        if self.rehearsal:
            # A probability is fitted as a positive and a negative, which share the weight.
            known, chances, weight = self.rehearsal
            features = features.followed_by(known).followed_by(known)
            labels = np.append(labels, np.repeat([True, False], len(chances)))
            weights = np.concatenate([weights, weight * chances, weight * (1 - chances)])
        scorers = []
        for kind in KINDS:
            rows = np.flatnonzero(features.kinds == kind)
            if self.balance:
                positives, negatives = rows[labels[rows]], rows[~labels[rows]]
                drawn = np.random.default_rng(self.seed).permutation(negatives)[: len(positives)]
                rows = np.sort(np.append(positives, drawn))
            prior = self.prior.scorers[kind] if self.prior else None
            if prior and np.bincount(labels[rows], minlength=2).min() < _LEAST_CLASS:
                scorers.append(prior)
            else:
                own = features.take(rows), labels[rows], weights[rows]
                scorers.append(self._fit_kind(*own, prior))
        return Validator(scorers)

    def _fit_kind(
        self, features: Features, y: NDArray[np.bool_], row_weights: Floats, prior: Scorer | None
    ) -> Scorer:
        size = len(y)
        bases = {
            name: _Categories(name, column) if column.dtype == object else self._bins(name, column)
            for name, column in (features.columns.items() if size else ())
        }
        earlier = prior.logits(features, np.arange(size)) if prior else np.zeros(size)
        blocks = [sparse.csr_array(earlier[:, None] * _PRIOR_SCALE)]
        scales = [_scale(name, prior) for name in bases]
        for (name, basis), scale in zip(bases.items(), scales, strict=True):
            blocks.append(basis.design(features.columns[name]) * scale)
        penalty = _PENALTY_WITH_PRIOR if prior else _PENALTY
        fitted = fit_softmax(sparse.hstack(blocks, "csr"), y, 2, penalty, row_weights)
        block_ends = np.cumsum([block.shape[1] for block in blocks])
        factor, *weights = np.split(fitted.slopes[:, 1], block_ends)
        scorer = Scorer(float(fitted.bias[1]), [], {})
        for basis, scale, own in zip(bases.values(), scales, weights, strict=False):
            if len(own):
                basis.add_to(scorer, own * scale)
        return scorer.plus(prior, float(factor[0]) * _PRIOR_SCALE) if prior else scorer

    def _bins(self, name: str, values: Any) -> "_Bins":
        knots = np.unique(values)
        if len(knots) > len(_QUANTILES):
            # Many features are mostly one value, which would otherwise take all the knots.
            inner = values[(values > knots[0]) & (values < knots[-1])]
            ends = np.quantile(values, _QUANTILES[[0, -1]])
            knots = np.unique(np.append(np.quantile(inner, _QUANTILES[1:-1]), ends).round(6))
        return _Bins(name, knots, self.discretise)


def _scale(feature: str, prior: Scorer | None) -> float:
    """The larger that a feature enters, the weaker its penalty."""
    if prior and feature.startswith(f"{Joined.name}."):
        return _JOINED_SCALE
    return _NEW_SCALE if prior and feature not in prior.feature_names() else 1.0


@dataclass(frozen=True)
class _Bins:
    """A weight for each step up from one knot to the next, so that neighbouring bins stay close."""

    name: str
    knots: Floats
    discretise: bool

    def design(self, values: Any) -> sparse.csr_array:
        ramps = ((values[:, None] - self.knots[:-1]) / np.diff(self.knots)).clip(0, 1)
        return sparse.csr_array(
            (values[:, None] >= self._middles()) * 1.0 if self.discretise else ramps
        )

    def _middles(self) -> Floats:
        return (self.knots[:-1] + self.knots[1:]) / 2

    def add_to(self, scorer: Scorer, weights: Floats) -> None:
        heights = np.append(0, weights.cumsum())
        if self.discretise:
            curve = Curve(self.name, self._middles(), heights, np.zeros(len(heights)))
        else:
            slopes = np.concatenate([[0], weights / np.diff(self.knots), [0]])
            offsets = np.append(0, heights - slopes[1:] * self.knots)
            curve = Curve(self.name, self.knots, offsets, slopes)
        scorer.curves.append(curve)


class _Categories:
    def __init__(self, name: str, values: Any) -> None:
        frequent = (c for c, count in Counter(values).items() if c and count >= _LEAST_CATEGORY)
        self.name, self.places = name, {c: k for k, c in enumerate(sorted(frequent))}

    def design(self, values: Any) -> sparse.csr_array:
        places = np.array([self.places.get(value, -1) for value in values])
        rows = np.flatnonzero(places >= 0)
        shape = len(values), len(self.places)
        # Twice a ramp's height: a category is rare, and needs the weaker penalty.
        return sparse.csr_array((np.full(len(rows), 2.0), (rows, places[rows])), shape)

    def add_to(self, scorer: Scorer, weights: Floats) -> None:
        scorer.categories[self.name] = dict(zip(self.places, (2 * weights).tolist(), strict=True))
