"""The matches that a window may hold, and the evidence for each.

A box is a run of source sentences against a run of target sentences: a row of four half-open
bounds. A cell is one sentence against one.
"""

from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from scipy import sparse

from aligncombo.alignment.sentence_matching.windows import Side, Window
from aligncombo.core.arrays import Floats32, Ints
from aligncombo.learning.features import Column, as_table

LONGEST = 6
_SHAPES = [(1, 1), (2, 2), (2, 3), (3, 2)] + [
    shape for size in range(2, LONGEST + 1) for shape in ((1, size), (size, 1))
]
_MAX_RATIO = 6
"""Several sentences are never this many times as long as their partner."""
_EDGES = ("source_start", "source_end", "target_start", "target_end")
_WIDENINGS = np.diag([-1, 1, -1, 1])
"""Each row widens a box by a sentence at one of its edges."""
_LIKENESS = ("source_covered", "target_covered", "spelling", "meaning")
"""The last needs the encoder."""


def order_gains(gains: Floats32) -> tuple[Floats32, Floats32]:
    """The best sum of cells that keep their order: before each corner of the grid, and after it."""

    def forward(cells: Floats32) -> Floats32:
        best = np.zeros((cells.shape[0] + 1, cells.shape[1] + 1), np.float32)
        for i, row in enumerate(cells):
            best[i + 1, 1:] = np.maximum.accumulate(np.maximum(best[i, 1:], best[i, :-1] + row))
        return best

    return forward(gains), forward(gains[::-1, ::-1])[::-1, ::-1]


def members(starts: Ints, ends: Ints) -> Ints:
    """Each run's sentences, with the last repeated up to one length."""
    return np.minimum(starts[:, None] + np.arange(LONGEST), ends[:, None] - 1)


class _Runs:
    """A side's runs of sentences, by their length and their first sentence."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.letters = np.array([len(text) for text in side.texts], np.float32)
        self.letters_before = np.concatenate([[0], self.letters.cumsum()])
        self._weights = side.terms.max(0).toarray().ravel() if side.terms.nnz else np.zeros(0)
        self._known: dict[int, tuple[Any, Floats32, Floats32 | None]] = {}

    def of_length(self, length: int) -> tuple[Any, Floats32, Floats32 | None]:
        """The terms that each has, their weight in all, and its vector."""
        if length not in self._known:
            size = len(self.side)
            joining = sum(sparse.eye_array(size, k=k, dtype=np.float32) for k in range(length))
            terms = sparse.csr_array(joining @ self.side.terms)
            terms.data = self._weights[terms.indices].astype(np.float32)
            vectors = self.side.vectors
            if vectors is not None:
                vectors = joining @ (vectors * np.sqrt(self.letters)[:, None])
                vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
            self._known[length] = terms, terms.power(2).sum(1).clip(1e-6), vectors
        return self._known[length]

    def is_free(self, starts: Ints, ends: Ints) -> Any:
        """Whether each run has no gap and no copy."""
        places, copies = self.side.places, np.concatenate([[0], (self.side.copy >= 0).cumsum()])
        is_whole = places[ends - 1] - places[starts] == ends - 1 - starts
        return is_whole & (copies[ends] == copies[starts])

    def ends(self, side: str, starts: Ints, ends: Ints) -> dict[str, Column]:
        """Whether each run's sentences end open, as after a colon, and how short they get."""
        is_open = np.array([text[-1:] in ":;," for text in self.side.texts] + [False])
        return {
            f"{side}_previous_is_open": is_open[starts - 1],
            f"{side}_first_is_open": is_open[starts],
            f"{side}_last_is_open": is_open[ends - 1],
            f"{side}_shortest": np.log(self.letters[members(starts, ends)].min(1) + 1),
        }

    def texts(self, starts: Ints, ends: Ints) -> list[str]:
        runs = list(zip(starts.tolist(), ends.tolist(), strict=True))
        joined = {(a, b): " ".join(self.side.texts[a:b]).casefold()[:2000] for a, b in set(runs)}
        return [joined[run] for run in runs]


class Grid:
    """A window's sentences, compared."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._ours, self._theirs = _Runs(window.source), _Runs(window.target)
        self.shape = len(window.source), len(window.target)
        self.copies = window.source.copy[:, None] == window.target.places
        self._free = (window.source.copy < 0)[:, None] & (window.target.copy < 0)
        self._products: dict[tuple[int, int], list[Floats32]] = {}

    @cached_property
    def _cells(self) -> list[Floats32]:
        """The cosines of single sentences: by characters, then by the encoder if there is one."""
        cells = np.indices(self.shape).reshape(2, -1)
        cosines = self._of_shape(1, 1, cells[0], cells[1])[2:]
        return [np.where(self._free, own.reshape(self.shape), self.copies) for own in cosines]

    @cached_property
    def _blend(self) -> Floats32:
        return np.mean(self._cells, axis=0, dtype=np.float32)

    @cached_property
    def _order(self) -> tuple[Floats32, Floats32, Floats32]:
        usual = np.median(self._blend) if self._blend.size > 20 else 0
        gains = (self._blend - usual).clip(0) ** 1.5
        return gains, *order_gains(gains)

    def boxes(self) -> Ints:
        """Those round a cell that is the best of its row or column, or that keeps the order."""
        gains, before, after = self._order
        in_order = (before[:-1, :-1] + gains + after[1:, 1:] > before[-1, -1] - 1e-4) & (gains > 0)
        # Among many equal sentences every cell ties, so each row gives one.
        best, second = np.zeros((2, *self.shape), bool)
        rows, columns = np.arange(self.shape[0]), np.arange(self.shape[1])
        best[rows, in_order.argmax(1)] = in_order.any(1)
        for cells in (self._blend, self._cells[0]):
            by_row, by_column = np.argsort(-cells, 1)[:, :2], np.argsort(-cells, 0)[:2]
            best[rows, by_row[:, 0]] = best[by_column[0], columns] = True
            second[rows, by_row[:, -1]] = second[by_column[-1], columns] = True
        found = []
        for height, width in _SHAPES:
            i, j = np.nonzero(self._free & (best | second if height + width < 4 else best))
            for up, left in np.ndindex(height, width):
                found.append(np.stack([i, i + height, j, j + width], 1) - [up, up, left, left])
        boxes = np.concatenate(found)
        boxes = boxes[self._inside(boxes)]
        bounds = np.repeat(self.shape, 2) + 1
        _, firsts = np.unique(np.ravel_multi_index(tuple(boxes.T), bounds), return_index=True)
        boxes = boxes[firsts]
        s0, s1, t0, t1 = boxes.T
        ratios = np.subtract(*self._log_letters(boxes))
        is_lopsided = (np.abs(ratios) > np.log(_MAX_RATIO)) & (s1 - s0 + t1 - t0 > 2)
        return boxes[self._ours.is_free(s0, s1) & self._theirs.is_free(t0, t1) & ~is_lopsided]

    def features(self, boxes: Ints) -> Floats32:
        """A row for each box. The stored networks know the columns by their order."""
        s0, s1, t0, t1 = boxes.T
        columns = self._sizes(boxes)
        texts = self._ours.texts(s0, s1), self._theirs.texts(t0, t1)
        columns["edit_ratio"] = process.cpdist(*texts, scorer=fuzz.ratio) / 100
        columns |= self._likeness_at_edges(boxes)
        for name, cells in zip(("spelling", "meaning"), self._cells, strict=False):
            columns |= _surroundings(name, cells, boxes)
        _, before, after = self._order
        columns["order_regret"] = np.tanh(before[-1, -1] - before[s0, t0] - after[s1, t1])
        columns |= self._ours.ends("source", s0, s1) | self._theirs.ends("target", t0, t1)
        ours, theirs = self._ours.letters.mean(), self._theirs.letters.mean()
        columns["usual_ratio"] = np.log((ours + 1) / (theirs + 1))
        return as_table(columns).astype(np.float32)

    def _sizes(self, boxes: Ints) -> dict[str, Column]:
        s0, s1, t0, t1 = boxes.T
        ours, theirs = self._log_letters(boxes)
        return {
            "source_letters": ours,
            "target_letters": theirs,
            "ratio": ours - theirs,
            "imbalance": np.abs(ours - theirs),
            "height": np.log(s1 - s0),
            "width": np.log(t1 - t0),
            "one_source": s1 - s0 == 1,
            "one_target": t1 - t0 == 1,
        }

    def _likeness_at_edges(self, boxes: Ints) -> dict[str, Column]:
        """A box's likeness, and what it gains by a sentence more or less at each edge."""
        likeness = self._likeness(boxes)
        columns = dict(zip(_LIKENESS, likeness, strict=False))
        for change, steps in (("wider", _WIDENINGS), ("narrower", -_WIDENINGS)):
            for edge, step in zip(_EDGES, steps, strict=True):
                is_inside = self._inside(boxes + step)
                changed = self._likeness(np.where(is_inside[:, None], boxes + step, boxes))
                for name, gain in zip(_LIKENESS, changed - likeness, strict=False):
                    columns[f"{name}_if_{change}_at_{edge}"] = gain
                columns[f"can_be_{change}_at_{edge}"] = is_inside
        return columns

    def _inside(self, boxes: Ints) -> Any:
        s0, s1, t0, t1 = boxes.T
        n, m = self.shape
        return (s0 >= 0) & (s0 < s1) & (s1 <= n) & (t0 >= 0) & (t0 < t1) & (t1 <= m)

    def _log_letters(self, boxes: Ints) -> tuple[Floats32, Floats32]:
        s0, s1, t0, t1 = boxes.T
        ours, theirs = self._ours.letters_before, self._theirs.letters_before
        return np.log1p(ours[s1] - ours[s0]), np.log1p(theirs[t1] - theirs[t0])

    def _likeness(self, boxes: Ints) -> Floats32:
        s0, s1, t0, t1 = boxes.T
        found = np.zeros((2 + len(self._cells), len(boxes)), np.float32)
        base = LONGEST + 2
        shapes = (s1 - s0) * base + t1 - t0
        for shape in np.unique(shapes).tolist():
            own = shapes == shape
            height, width = divmod(shape, base)
            found[:, own] = self._of_shape(height, width, s0[own], t0[own])
        return found

    def _of_shape(self, height: int, width: int, rows: Ints, columns: Ints) -> list[Floats32]:
        """The share of each side's terms that the other has, and then the cosines."""
        our_terms, our_weights, our_vectors = self._ours.of_length(height)
        their_terms, their_weights, their_vectors = self._theirs.of_length(width)
        if (height, width) not in self._products:
            products = [(our_terms @ their_terms.T).toarray()]
            if our_vectors is not None and their_vectors is not None:
                products.append(our_vectors @ their_vectors.T)
            self._products[height, width] = products
        shared, *cosines = (own[rows, columns] for own in self._products[height, width])
        ours, theirs = shared / our_weights[rows], shared / their_weights[columns]
        # Roots spread out the low end, where most rewordings lie.
        return [np.sqrt(ours), np.sqrt(theirs), np.sqrt(np.sqrt(ours * theirs)), *cosines]


def _surroundings(name: str, cells: Floats32, boxes: Ints) -> dict[str, Column]:
    s0, s1, t0, t1 = boxes.T
    padded = np.pad(cells, 1, constant_values=0.5)  # the ends of two documents match
    return {
        **_rivalry(f"{name}_source", cells, s0, s1, t0, t1),
        **_rivalry(f"{name}_target", cells.T, t0, t1, s0, s1),
        f"{name}_before": padded[s0, t0],
        f"{name}_after": padded[s1 + 1, t1 + 1],
        f"{name}_first": cells[s0, t0],
        f"{name}_last": cells[s1 - 1, t1 - 1],
        f"{name}_source_usual_best": cells.max(1).mean(),
        f"{name}_target_usual_best": cells.max(0).mean(),
    }


def _rivalry(
    name: str, cells: Floats32, s0: Ints, s1: Ints, t0: Ints, t1: Ints
) -> dict[str, Column]:
    """How well the rows in a box, and those beside it, like its columns rather than any others."""
    cells = np.pad(cells, ((0, 1), (0, 0)))  # an empty row, which also stands before the first
    rows = np.column_stack([members(s0, s1), s0 - 1, s1])
    columns = members(t0, t1)
    inside = np.max([cells[rows, column[:, None]] for column in columns.T], axis=0)
    outside = np.zeros_like(inside)
    for rival in np.argsort(-cells, 1)[:, : LONGEST + 1].T:
        is_outside = (rival[rows] < t0[:, None]) | (rival[rows] >= t1[:, None])
        outside = np.maximum(outside, is_outside * cells[rows, rival[rows]])
    leads = inside - outside
    return {
        f"{name}_least": inside[:, :LONGEST].min(1),
        f"{name}_most": inside[:, :LONGEST].max(1),
        f"{name}_least_lead": leads[:, :LONGEST].min(1),
        f"{name}_most_lead": leads[:, :LONGEST].max(1),
        f"{name}_previous": inside[:, -2],
        f"{name}_next": inside[:, -1],
        f"{name}_previous_lead": leads[:, -2],
        f"{name}_next_lead": leads[:, -1],
    }
