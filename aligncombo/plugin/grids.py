"""Candidates from link probabilities: a compiled form of `core.atoms`, at several thresholds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Ints
from aligncombo.core.candidates import Candidates
from aligncombo.runtime.kernels import kernel


def candidates_from_grid(
    grid: NDArray[np.float32], thresholds: Sequence[float] = (0.5,)
) -> Candidates:
    """The atoms that the links give at each threshold, scored by their mean probability.

    Several thresholds give rivals. Where two give the same spans, the earlier one's links stay.
    """
    return Candidates(*_atoms(np.ascontiguousarray(grid, float), np.array(thresholds, float)))


@kernel
def _close(i: int, rows: Ints, columns: Ints) -> tuple[int, int, int, int]:
    """The smallest box around row i that no link leaves, given each word's span of partners."""
    s0, s1, t0, t1 = i, i + 1, rows[i, 0], rows[i, 1]
    while True:
        before = s0, s1, t0, t1
        for k in range(t0, t1):
            s0, s1 = min(s0, columns[k, 0]), max(s1, columns[k, 1])
        for k in range(s0, s1):
            t0, t1 = min(t0, rows[k, 0]), max(t1, rows[k, 1])
        if (s0, s1, t0, t1) == before:
            return before


@kernel(starts_plain=True)
def _atoms(grid: Floats, thresholds: Floats) -> tuple[Ints, Floats, Ints]:
    n, m = grid.shape
    cells = np.nonzero(grid.ravel() >= thresholds.min())[0]  # numba is slower in two dimensions
    sources, targets = cells // m, cells % m
    boxes = np.empty((n * len(thresholds), 4), np.int64)
    sums, sizes = np.zeros(len(boxes)), np.zeros(len(boxes))
    links = np.empty((len(sources) * len(thresholds), 3), np.int64)
    rows, columns = np.empty((n, 2), np.int64), np.empty((m, 2), np.int64)
    # The boxes that start at the same word form a chain, which is searched for repeats.
    newest, older = np.full(n, -1), np.empty(len(boxes), np.int64)
    found = linked = 0
    for threshold in thresholds:
        rows[:, 0], rows[:, 1], columns[:, 0], columns[:, 1] = m, 0, n, 0
        for k in range(len(sources)):
            i, j = sources[k], targets[k]
            if grid[i, j] >= threshold:
                rows[i, 0], rows[i, 1] = min(rows[i, 0], j), j + 1
                columns[j, 0], columns[j, 1] = min(columns[j, 0], i), i + 1
        first_new, current, box = found, -1, -1
        for k in range(len(sources)):
            i, j = sources[k], targets[k]
            if grid[i, j] < threshold:
                continue
            if i != current:
                s0, s1, t0, t1 = _close(i, rows, columns)
                current, box = i, newest[s0]
                while box >= 0 and (boxes[box, 1], boxes[box, 2], boxes[box, 3]) != (s1, t0, t1):
                    box = older[box]
                if box < 0:
                    box, found = found, found + 1
                    boxes[box, 0], boxes[box, 1], boxes[box, 2], boxes[box, 3] = s0, s1, t0, t1
                    older[box], newest[s0] = newest[s0], box
            if box >= first_new:
                links[linked, 0], links[linked, 1], links[linked, 2] = box, i, j
                linked += 1
                sums[box] += grid[i, j]
                sizes[box] += 1
    return boxes[:found], sums[:found] / sizes[:found], links[:linked]
