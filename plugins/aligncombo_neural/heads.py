"""Runs the heads on onnxruntime. A long pair goes through in windows."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aligncombo.sdk import Floats32, Network
from aligncombo_neural.head_graph import VERSION, heads_graph
from aligncombo_neural.state import State

WHOLE_CELLS, CORE_ROWS, WINDOW = 100 * 100, 32, 64
ABSENT = -12.0


class Heads:
    """`int8` matters only to a light head."""

    def __init__(self, state: State, int8: bool = False) -> None:
        shape, heads = state.shape, state.heads
        key = VERSION, shape, int8, *(array for head in heads for array in head.values())
        build = partial(heads_graph, heads=heads, shape=shape, int8=int8 and shape.light)
        self._network = Network("heads", key, build, may_use_gpu=True)

    def __call__(
        self, source: Floats32, target: Floats32, surface: Callable[[slice, slice], Floats32]
    ) -> Floats32:
        """Source × target × the logits of a link, of an atom's start and of an atom's end."""

        def read(rows: slice, columns: slice) -> Floats32:
            return self.whole(source[rows], target[columns], surface(rows, columns))

        if len(source) * len(target) <= WHOLE_CELLS:
            return read(slice(None), slice(None))
        return in_windows(read, source[:, -1], target[:, -1])

    def whole(self, source: Floats32, target: Floats32, cells: Floats32) -> Floats32:
        return self._network(source=source, target=target, surface=cells)


def in_windows(
    read: Callable[[slice, slice], Floats32], source: Floats32, target: Floats32
) -> Floats32:
    """`read` gives the logits of some rows and columns. The words' vectors line the windows up."""
    logits = np.full((len(source), len(target), 3), ABSENT, np.float32)
    for core, rows, columns in _windows(source, target):
        found = read(rows, columns)
        logits[core, columns] = found[core.start - rows.start : core.stop - rows.start]
    return logits


def _windows(source: Floats32, target: Floats32) -> Iterator[tuple[slice, slice, slice]]:
    """The rows to keep, those rows with a margin, and the columns that are most like them."""
    n, m = len(source), len(target)
    source, target = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (source, target))
    for start in range(0, n, CORE_ROWS):
        core = slice(start, min(n, start + CORE_ROWS))
        top = max(0, min(n - WINDOW, start - (WINDOW - CORE_ROWS) // 2))
        # The head reads relative positions, so the columns are lined up with the rows: at the
        # offset where most of the core's words have a like word close by.
        cosines = np.pad(source[core] @ target.T, ((0, 0), (WINDOW, WINDOW)))
        near = np.mean([_highest_near(cosines, reach) for reach in (0, 3, 12)], 0)
        firsts = np.arange(-WINDOW + 1, m)
        places = WINDOW + firsts + np.arange(core.start - top, core.stop - top)[:, None]
        likeness = np.take_along_axis(near, places.clip(0, m + 2 * WINDOW - 1), 1).mean(0)
        # Of offsets that are about as good, the one at the same relative place wins.
        first = firsts[(likeness - 0.05 * np.abs(firsts / m - top / n)).argmax()]
        first = max(0, min(m - WINDOW, first))
        yield core, slice(top, top + WINDOW), slice(first, first + WINDOW)


def _highest_near(rows: Floats32, reach: int) -> Floats32:
    padded = np.pad(rows, ((0, 0), (reach, reach)))
    return np.asarray(sliding_window_view(padded, 2 * reach + 1, 1).max(2))
