"""Keeps the likeliest proposals that do not link the same token."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Ints
from aligncombo.plugin.batch import Batch
from aligncombo.runtime.kernels import kernel


def select(batch: Batch, probabilities: NDArray[np.float64], threshold: float) -> NDArray[np.bool_]:
    """Which proposals are kept. One may sit in another's gap."""
    likely = np.flatnonzero(probabilities >= threshold)
    # Rounding keeps a tie from being broken by the last bits of a sum.
    order = likely[np.argsort(-probabilities[likely].round(9), kind="stable")]
    tokens = batch.origins[batch.links[:, 0]] + batch.links[:, 1:]
    return _greedy(order, batch.link_bounds, tokens, batch.starts[-1])


@kernel(starts_plain=True)
def _greedy(order: Ints, bounds: Ints, tokens: Ints, size: int) -> NDArray[np.bool_]:
    kept, taken = np.zeros(len(bounds) - 1, np.bool_), np.zeros(size, np.bool_)
    for row in order:
        kept[row] = True
        for k in range(bounds[row], bounds[row + 1]):
            kept[row] &= not (taken[tokens[k, 0]] or taken[tokens[k, 1]])
        for k in range(bounds[row], bounds[row + 1] if kept[row] else 0):
            taken[tokens[k, 0]] = taken[tokens[k, 1]] = True
    return kept
