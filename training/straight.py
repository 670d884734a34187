"""A validator that is a straight line in a few features.

A network has already weighed the words. A validator that weighs them again learns one corpus's
habits, and on another corpus does worse than the network alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.learning.linear import fit_linear
from aligncombo.validation.measuring import KINDS, Features
from aligncombo.validation.validator import Curve, Scorer, Validator

_OF_GRIDS = ("atomic", "mean", "leaving", "weakest_word")
_OTHERS = ("CORNER.weaker", "STEM.same")
_SUREST = 7.0
"""Beyond this, a network's logit says nothing more."""


@dataclass(frozen=True)
class Straight:
    """It reads the grids and corners of the `networks`, and the scores of the `others`."""

    networks: Sequence[str]
    others: Sequence[str] = ()

    def fit(self, features: Features, labels: Mask) -> Validator:
        names = [f"LINK.{network}.{name}" for network in self.networks for name in _OF_GRIDS]
        names += [*_OTHERS, *(f"SRC.{aligner}" for aligner in self.others)]
        columns = {name: features.columns[name].astype(float) for name in names}
        kinds = (features.kinds == kind for kind in KINDS)
        return Validator(
            [_scorer({k: v[rows] for k, v in columns.items()}, labels[rows]) for rows in kinds]
        )


def _scorer(columns: dict[str, Floats], labels: Mask) -> Scorer:
    clipped = {name: values.clip(-_SUREST, _SUREST) for name, values in columns.items()}
    varying = {name: values for name, values in clipped.items() if len(np.unique(values)) > 1}
    weights = fit_linear(varying, labels.astype(float), penalty=1.0).weights
    curves = []
    for name, values in varying.items():
        knots, slope = np.array([values.min(), values.max()]), weights[name]
        offsets = np.array([slope * knots[0], 0, slope * knots[1]])
        curves.append(Curve(name, knots, offsets, np.array([0, slope, 0])))
    return Scorer(weights["bias"], curves, {})
