"""A network with one hidden layer, for features that matter only together."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.learning.features import Column
from aligncombo.learning.linear import sigmoid

_ROWS_AT_ONCE = 1 << 15
_LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Network:
    """It reads a table, whose columns `features.as_table` puts in order."""

    hidden: Floats32
    hidden_bias: Floats32
    out: Floats32
    out_bias: Floats32

    def logits(self, table: Column) -> Floats:
        """In the table's precision. With doubles, the order of a sum cannot show in a score."""
        parts = np.array_split(table, 1 + len(table) // _ROWS_AT_ONCE)
        sums = [np.maximum(part @ self.hidden + self.hidden_bias, 0) @ self.out for part in parts]
        return np.asarray(np.concatenate(sums) + self.out_bias)

    def probabilities(self, table: Column) -> Floats:
        return sigmoid(self.logits(table))

    def arrays(self, prefix: str = "") -> dict[str, Floats32]:
        """For `np.savez`. The prefix lets several networks share a file."""
        return {
            prefix + own.name: np.asarray(getattr(self, own.name), "f4") for own in fields(self)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats32], prefix: str = "") -> Self:
        return cls(*(arrays[prefix + own.name] for own in fields(cls)))


def fit_network(
    table: Column,
    labels: Column,
    *,
    importance: Column | None = None,
    units: int = 32,
    members: int = 3,
    epochs: int = 25,
    penalty: float = 0.3,
) -> Network:
    """The mean of a few networks, as one wide one that takes the features unscaled."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    mean, spread = table.mean(0), table.std(0) + _LEAST_SPREAD
    scaled, fits = (table - mean) / spread, []
    for seed in range(members):
        member = MLPClassifier(
            (units,),
            alpha=penalty,
            batch_size=min(256, len(table)),
            learning_rate_init=0.002,
            max_iter=epochs,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fits.append(member.fit(scaled, labels, sample_weight=importance))
    hidden = np.hstack([fit.coefs_[0] for fit in fits]) / spread[:, None]
    hidden_bias = np.hstack([fit.intercepts_[0] for fit in fits]) - mean @ hidden
    out = np.vstack([fit.coefs_[1] for fit in fits]).ravel() / members
    out_bias = np.mean([fit.intercepts_[1] for fit in fits])
    return Network(hidden, hidden_bias, out, np.asarray(out_bias, np.float32))
