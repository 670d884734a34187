"""The features that loop over words or over other proposals.

`ids` holds the word ids of all the sentences in turn, source then target, and sentence k runs
from `starts[k]` to `starts[k + 1]`.
"""

import numpy as np

from aligncombo.core.arrays import Floats, Ints, Mask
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
# The columns of each, in the same order.
WEAKEST_WORD, WEAKEST_EDGE, WEAKEST_CELL, MEAN, STRONGEST_LEAVING, LEAVING = range(6)
CLOSED, ATOMIC, SPLIT, WEAKER_NEIGHBOUR, STRONGER_NEIGHBOUR, LOOSE_NEIGHBOUR = range(6, 12)
STRENGTH, WEAKER_SIDE, STRONGER_SIDE, SAME_BESIDE, RIVAL = range(5)
IDENTICAL_RIVAL, OUTER, INNER, DISPLACEMENT, AGREEMENT = range(5, 10)


@kernel
def _logit(p: float) -> float:
    p = min(max(p, 1e-3), 1 - 1e-3)
    return np.log(p / (1 - p))


@kernel
def _read_rows(grid: Floats, s0: int, s1: int, t0: int, t1: int) -> tuple[float, ...]:
    """Of one side's words: weakest best link inside, the same at the edges, and what leaves."""
    weakest = edge = closed = 1.0
    strongest = leaving = 0.0
    for i in range(s0, s1):
        best = 0.0
        for j in range(grid.shape[1]):
            if t0 <= j < t1:
                best = max(best, grid[i, j])
            else:
                cell = grid[i, j]
                strongest, leaving = max(strongest, cell), leaving + cell
                closed *= 1 - cell
        weakest = min(weakest, best)
        if i == s0 or i == s1 - 1:
            edge = min(edge, best)
    return weakest, edge, strongest, leaving, closed


@kernel
def _best_links(grid: Floats) -> Floats:
    """Each column's highest value, between two ones for the sentence's ends."""
    best = np.zeros(grid.shape[1] + 2)
    best[0] = best[-1] = 1.0
    for i in range(grid.shape[0]):
        for j in range(grid.shape[1]):
            best[j + 1] = max(best[j + 1], grid[i, j])
    return best


@kernel
def _easiest_split(grid: Floats, s0: int, s1: int, t0: int, t1: int) -> float:
    """Over all cuts of the box into two, the least that the strongest crossing link can be."""
    easiest = 1.0
    if (s1 - s0) * (t1 - t0) > 64:
        return easiest
    for i in range(s0 + 1, s1):
        for j in range(t0 + 1, t1):
            straight = max(grid[s0:i, j:t1].max(), grid[i:s1, t0:j].max())
            inverted = max(grid[s0:i, t0:j].max(), grid[i:s1, j:t1].max())
            easiest = min(easiest, straight, inverted)
    return easiest


@kernel(starts_plain=True)
def read_grid(grid: Floats, boxes: Ints, out: Floats) -> None:
    n, m = grid.shape
    flip = np.ascontiguousarray(grid.T)
    s_best, t_best = _best_links(flip), _best_links(grid)
    for k in range(len(boxes)):
        s0, s1, t0, t1 = boxes[k, 0], boxes[k, 1], boxes[k, 2], boxes[k, 3]
        s_word, s_edge, s_strongest, s_leaving, s_closed = _read_rows(grid, s0, s1, t0, t1)
        t_word, t_edge, t_strongest, t_leaving, t_closed = _read_rows(flip, t0, t1, s0, s1)
        least, total = 1.0, 0.0
        for i in range(s0, s1):
            for j in range(t0, t1):
                least, total = min(least, grid[i, j]), total + grid[i, j]
        before = grid[s0 - 1, t0 - 1] if s0 and t0 else 1.0 * (s0 == t0)
        after = grid[s1, t1] if s1 < n and t1 < m else 1.0 * (n - s1 == m - t1)
        edge, strongest = min(s_edge, t_edge), max(s_strongest, t_strongest)
        split = _easiest_split(grid, s0, s1, t0, t1)
        out[k, WEAKEST_WORD] = _logit(min(s_word, t_word))
        out[k, WEAKEST_EDGE] = _logit(edge)
        out[k, WEAKEST_CELL] = _logit(least)
        out[k, MEAN] = _logit(total / ((s1 - s0) * (t1 - t0)))
        out[k, STRONGEST_LEAVING] = _logit(strongest)
        out[k, LEAVING] = min(s_leaving + t_leaving, 3.0)
        out[k, CLOSED] = _logit(s_closed * t_closed)
        out[k, ATOMIC] = _logit(min(edge, split) * (1 - strongest))
        out[k, SPLIT] = split
        out[k, WEAKER_NEIGHBOUR] = min(before, after)
        out[k, STRONGER_NEIGHBOUR] = max(before, after)
        out[k, LOOSE_NEIGHBOUR] = min(1.0, s_best[s0], s_best[s1 + 1], t_best[t0], t_best[t1 + 1])


@kernel
def _occurs(ids: Ints, start: int, size: int, low: int, high: int, apart_from: int) -> int:
    for at in range(low, high - size + 1):
        same = 0
        while same < size and ids[at + same] == ids[start + same]:
            same += 1
        if same == size and at != apart_from:
            return 1
    return 0


@kernel(starts_plain=True)
def elsewhere(ids: Ints, starts: Ints, boxes: Ints, owners: Ints) -> Floats:
    out = np.zeros(len(boxes))
    for k in range(len(boxes)):
        a, b, end = starts[2 * owners[k]], starts[2 * owners[k] + 1], starts[2 * owners[k] + 2]
        s0, s1, t0, t1 = boxes[k]
        out[k] = _occurs(ids, a + s0, s1 - s0, b, end, b + t0)
        out[k] += _occurs(ids, b + t0, t1 - t0, a, b, a + s0)
    return out


@kernel(starts_plain=True)
def compare_phrases(ids: Ints, spans: Ints) -> tuple[Floats, Floats]:
    """For each two spans, whether they are equal, and the share of their distinct ids in both."""
    same, overlap = np.zeros(len(spans) // 2), np.zeros(len(spans) // 2)
    for k in range(len(same)):
        s0, s1, t0, t1 = spans[2 * k, 0], spans[2 * k, 1], spans[2 * k + 1, 0], spans[2 * k + 1, 1]
        same[k] = s1 - s0 == t1 - t0 and _occurs(ids, s0, s1 - s0, t0, t1, -1)
        distinct = shared = 0
        for i in range(s0, s1):
            if not _occurs(ids, i, 1, s0, i, -1):
                distinct, shared = distinct + 1, shared + _occurs(ids, i, 1, t0, t1, -1)
        for j in range(t0, t1):
            distinct += 1 - _occurs(ids, j, 1, t0, j, -1)
        overlap[k] = shared / (distinct - shared)
    return same, overlap


@kernel(starts_plain=True)
def read_neighbours(
    ids: Ints, starts: Ints, boxes: Ints, bounds: Ints, strengths: Floats, same: Mask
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
            out[k, STRENGTH], out[k, AGREEMENT] = strengths[k], agreement
            out[k, WEAKER_SIDE], out[k, STRONGER_SIDE] = min(before, after), max(before, after)
            out[k, SAME_BESIDE], out[k, DISPLACEMENT] = beside, nearest
            out[k, RIVAL], out[k, IDENTICAL_RIVAL] = rival, identical_rival
            out[k, OUTER], out[k, INNER] = outer, inner
    return out
