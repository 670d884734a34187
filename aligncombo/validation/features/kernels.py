"""The features that loop over words or over other proposals.

`ids` holds the word ids of all the sentences in turn, source then target, and sentence k runs
from `starts[k]` to `starts[k + 1]`.
"""

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Ints
from aligncombo.runtime.kernels import kernel

GRID_FEATURES = (
    "weakest_word",
    "weakest_edge",
    "weakest_cell",
    "mean",
    "strongest_leaving",
    "leaving",
    "closed",
    "atomic",
    "split",
    "weaker_neighbour",
    "stronger_neighbour",
    "loose_neighbour",
)
NEAR_FEATURES = (
    "strength",
    "weaker_side",
    "stronger_side",
    "same_beside",
    "rival",
    "identical_rival",
    "outer",
    "inner",
    "displacement",
    "agreement",
)


@kernel
def _logit(p: float) -> float:
    p = min(max(p, 1e-3), 1 - 1e-3)
    return np.log(p / (1 - p))


@kernel
def _read_rows(grid: NDArray[np.float32], s0: int, s1: int, t0: int, t1: int) -> tuple[float, ...]:
    """Of one side's words: weakest best link inside, the same at the edges, and what leaves."""
    weakest = edge = closed = 1.0
    strongest = leaving = 0.0
    for i in range(s0, s1):
        best = 0.0
        for j in range(grid.shape[1]):
            if t0 <= j < t1:
                best = max(best, grid[i, j])
            else:
                strongest, leaving = max(strongest, grid[i, j]), leaving + grid[i, j]
                closed *= 1 - grid[i, j]
        weakest = min(weakest, best)
        if i == s0 or i == s1 - 1:
            edge = min(edge, best)
    loose = 1.0
    for i in (s0 - 1, s1):
        if 0 <= i < grid.shape[0]:
            best = 0.0
            for j in range(grid.shape[1]):
                best = max(best, grid[i, j])
            loose = min(loose, best)
    return weakest, edge, strongest, leaving, closed, loose


@kernel
def _easiest_split(grid: NDArray[np.float32], s0: int, s1: int, t0: int, t1: int) -> float:
    """Over all cuts of the box into two, the least that the strongest crossing link can be."""
    easiest = 1.0
    for i in range(s0 + 1, s1 if (s1 - s0) * (t1 - t0) <= 64 else 0):
        for j in range(t0 + 1, t1):
            straight = max(grid[s0:i, j:t1].max(), grid[i:s1, t0:j].max())
            inverted = max(grid[s0:i, t0:j].max(), grid[i:s1, j:t1].max())
            easiest = min(easiest, straight, inverted)
    return easiest


@kernel
def read_grid(grid: NDArray[np.float32], boxes: Ints, out: Floats) -> None:
    n, m = grid.shape
    turned = np.ascontiguousarray(grid.T)
    for k in range(len(boxes)):
        s0, s1, t0, t1 = boxes[k, 0], boxes[k, 1], boxes[k, 2], boxes[k, 3]
        a, b = _read_rows(grid, s0, s1, t0, t1), _read_rows(turned, t0, t1, s0, s1)
        least, total = 1.0, 0.0
        for i in range(s0, s1):
            for j in range(t0, t1):
                least, total = min(least, grid[i, j]), total + grid[i, j]
        before = grid[s0 - 1, t0 - 1] if s0 and t0 else 1.0 * (s0 == t0)
        after = grid[s1, t1] if s1 < n and t1 < m else 1.0 * (n - s1 == m - t1)
        edge, strongest = min(a[1], b[1]), max(a[2], b[2])
        split = _easiest_split(grid, s0, s1, t0, t1)
        out[k, 0], out[k, 1], out[k, 2] = _logit(min(a[0], b[0])), _logit(edge), _logit(least)
        out[k, 3] = _logit(total / ((s1 - s0) * (t1 - t0)))
        out[k, 4], out[k, 5] = _logit(strongest), min(a[3] + b[3], 3.0)
        out[k, 6], out[k, 7] = _logit(a[4] * b[4]), _logit(min(edge, split) * (1 - strongest))
        out[k, 8], out[k, 9], out[k, 10] = split, min(before, after), max(before, after)
        out[k, 11] = min(a[5], b[5])


@kernel
def _occurs(ids: Ints, start: int, size: int, low: int, high: int, apart_from: int) -> int:
    for at in range(low, high - size + 1):
        same = 0
        while same < size and ids[at + same] == ids[start + same]:
            same += 1
        if same == size and at != apart_from:
            return 1
    return 0


@kernel
def elsewhere(ids: Ints, starts: Ints, boxes: Ints, owners: Ints) -> Floats:
    out = np.zeros(len(boxes))
    for k in range(len(boxes)):
        a, b, end = starts[2 * owners[k]], starts[2 * owners[k] + 1], starts[2 * owners[k] + 2]
        s, t = a + boxes[k, 0], b + boxes[k, 2]
        out[k] = _occurs(ids, s, boxes[k, 1] - boxes[k, 0], b, end, t)
        out[k] += _occurs(ids, t, boxes[k, 3] - boxes[k, 2], a, b, s)
    return out


@kernel
def read_neighbours(
    ids: Ints, starts: Ints, boxes: Ints, bounds: Ints, strengths: Floats, same: NDArray[np.bool_]
) -> Floats:
    out = np.zeros((len(boxes), len(NEAR_FEATURES)))
    for pair in range(len(bounds) - 1):
        a, b = starts[2 * pair], starts[2 * pair + 1]
        n, m = b - a, starts[2 * pair + 2] - b
        agreement = strengths[bounds[pair] : bounds[pair + 1]].sum() / max(n, m, 1)
        for k in range(bounds[pair], bounds[pair + 1]):
            s0, s1, t0, t1 = boxes[k, 0], boxes[k, 1], boxes[k, 2], boxes[k, 3]
            before, after = 0.5 * (s0 + t0 == 0), 0.5 * (s1 + t1 == n + m)
            rival = identical_rival = outer = inner = 0.0
            nearest = min(s0 + t0, n - s1 + m - t1, 12)
            for other in range(bounds[pair], bounds[pair + 1]):
                a0, a1, b0, b1 = boxes[other, 0], boxes[other, 1], boxes[other, 2], boxes[other, 3]
                strength = strengths[other]
                if other == k:
                    continue
                if a0 <= s0 and s1 <= a1 and b0 <= t0 and t1 <= b1:
                    outer = max(outer, strength)
                elif s0 <= a0 and a1 <= s1 and t0 <= b0 and b1 <= t1:
                    inner = max(inner, strength)
                elif (a0 < s1 and s0 < a1) or (b0 < t1 and t0 < b1):
                    rival = max(rival, strength)
                    identical_rival = max(identical_rival, strength * same[other])
                else:
                    before = max(before, strength * (a1 == s0 and b1 == t0))
                    after = max(after, strength * (a0 == s1 and b0 == t1))
                    if strength > 0.3:
                        nearest = min(nearest, max(a0 - s1, s0 - a1) + max(b0 - t1, t0 - b1))
            beside = 1 * (s0 > 0 and t0 > 0 and ids[a + s0 - 1] == ids[b + t0 - 1])
            beside += s1 < n and t1 < m and ids[a + s1] == ids[b + t1]
            out[k, 0], out[k, 1], out[k, 2] = strengths[k], min(before, after), max(before, after)
            out[k, 3], out[k, 4], out[k, 5], out[k, 6] = beside, rival, identical_rival, outer
            out[k, 7], out[k, 8], out[k, 9] = inner, nearest, agreement
    return out
