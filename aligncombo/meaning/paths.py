"""Sums and maxima over all the ways through a lattice."""

import numpy as np

from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.runtime.kernels import kernel


@kernel(starts_plain=True)
def step_chances(steps: Ints, scores: Floats) -> tuple[Floats, float]:
    """Each step's probability when a way weighs exp(its scores' sum), and the log of all weight."""
    size = steps.max() + 1
    before, after = np.full(size, -np.inf), np.full(size, -np.inf)
    before[0] = after[-1] = 0.0
    for k in range(len(steps)):
        start, end = steps[k]
        before[end] = np.logaddexp(before[end], before[start] + scores[k])
    for k in range(len(steps) - 1, -1, -1):
        start, end = steps[k]
        after[start] = np.logaddexp(after[start], after[end] + scores[k])
    return np.exp(before[steps[:, 0]] + scores + after[steps[:, 1]] - after[0]), after[0]


@kernel(starts_plain=True)
def best_way(steps: Ints, gains: Floats) -> Mask:
    """The steps of the way that gains most."""
    size = steps.max() + 1
    best, last = np.full(size, -np.inf), np.zeros(size, np.int64)
    best[0] = 0.0
    for k in range(len(steps)):
        start, end = steps[k]
        if best[start] + gains[k] > best[end]:
            best[end], last[end] = best[start] + gains[k], k
    taken, point = np.zeros(len(steps), np.bool_), size - 1
    while point:
        taken[last[point]] = True
        point = steps[last[point], 0]
    return taken
