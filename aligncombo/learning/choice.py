"""A network that picks one of several rivals: their scores go through one softmax."""

import numpy as np

from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.learning.features import Column
from aligncombo.learning.network import Network

_LEAST_SPREAD = 0.1


def shares(logits: Column, starts: Ints) -> Floats:
    """The softmax of each run of rivals. A run begins at each of `starts`."""
    sizes = np.diff(starts, append=len(logits))
    odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(sizes))
    return np.asarray(odds / np.add.reduceat(odds, starts).repeat(sizes))


def fit_choice(
    table: Column,
    starts: Ints,
    is_right: Mask,
    *,
    units: int = 12,
    members: int = 3,
    steps: int = 80,
    penalty: float = 15.0,
) -> Network:
    """The mean of a few networks. Each run has a right row, or several that are as good."""
    from scipy.optimize import minimize

    mean, spread = table.mean(0), table.std(0) + _LEAST_SPREAD
    scaled = np.column_stack([(table - mean) / spread, np.ones(len(table))]).astype(np.float32)
    sizes = np.diff(starts, append=len(table))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, units).astype(np.float32)
        hidden, out = weights[:-1], weights[-1]
        active = np.maximum(scaled @ hidden, 0)
        chances = shares((active @ out).astype(float), starts) + 1e-30
        right = np.add.reduceat(chances * is_right, starts)
        errors = (chances - chances * is_right / right.repeat(sizes)).astype(np.float32)
        to_hidden = scaled.T @ ((active > 0) * errors[:, None]) * out
        gradient = np.vstack([to_hidden, errors @ active]).ravel()
        return penalty * flat @ flat / 2 - np.log(right).sum(), penalty * flat + gradient

    fits = []
    for seed in range(members):
        start = np.random.default_rng(seed).normal(0, 0.1, (scaled.shape[1] + 1) * units)
        limit = {"maxiter": steps}
        found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=limit)
        fits.append(found.x.reshape(-1, units))
    weights = np.hstack(fits)
    hidden = weights[:-2] / spread[:, None]
    return Network(hidden, weights[-2] - mean @ hidden, weights[-1] / members, np.zeros((), "f4"))
