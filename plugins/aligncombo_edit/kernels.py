"""Weighted edit distance with phrase edits, and TER's greedy search for block shifts.

`order` lists the source tokens as the shifts so far have left them. `cost[i, j]` is the price of
linking two words, and a row of `phrases` is a span pair, sorted by the end of its source span.
"""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Floats, Ints, kernel

Problem = tuple[Floats, Floats, Floats, Ints, Floats, Ints]
"""Costs of links, deletions and insertions; phrases, their costs, and their first row by end."""
Savings = tuple[Floats, Ints, Floats, Ints]
"""A problem whose links and phrases cost what they do beyond deleting and inserting their words.

Gaps are then free, which leaves the inner loop no sum to wait for.
"""
# The columns of an edit. A phrase has the first four.
SOURCE_START, SOURCE_END, TARGET_START, TARGET_END, PHRASE_ROW = range(5)
NO_PHRASE = -1
MAX_BLOCK = 10
MAX_MOVES = 5000
WORK = 4e8
"""The cells that the search for shifts may fill. Only sentences of hundreds of words reach it."""


@kernel
def _fits(order: Ints, end: int, start: int, size: int) -> bool:
    """Whether a phrase's tokens still stand together, just before row `end`."""
    if size > end:
        return False
    fits = True
    for k in range(size):
        fits &= order[end - size + k] == start + k
    return fits


@kernel
def _savings(problem: Problem) -> Savings:
    cost, deleting, inserting, phrases, prices, by_end = problem
    cost, prices = cost.copy(), prices.copy()
    for i in range(len(deleting)):
        for j in range(len(inserting)):
            cost[i, j] -= deleting[i] + inserting[j]
    for k in range(len(phrases)):
        for i in range(phrases[k, SOURCE_START], phrases[k, SOURCE_END]):
            prices[k] -= deleting[i]
        for j in range(phrases[k, TARGET_START], phrases[k, TARGET_END]):
            prices[k] -= inserting[j]
    return cost, phrases, prices, by_end


@kernel
def fill(table: Floats, order: Ints, first: int, savings: Savings) -> float:
    """Fill the rows after `first`, and give the last cell. No row rises from left to right."""
    cost, phrases, prices, by_end = savings
    m = cost.shape[1]
    for r in range(first + 1, len(order) + 1):
        i, best = order[r - 1], 0.0
        for j in range(m):
            linked, above = table[r - 1, j] + cost[i, j], table[r - 1, j + 1]
            cell = linked if linked < above else above  # `min` would also test for NaN
            table[r, j + 1] = best = cell if cell < best else best
        for k in range(by_end[i], by_end[i + 1]):
            start, j = phrases[k, SOURCE_START], phrases[k, TARGET_END]
            size = phrases[k, SOURCE_END] - start
            cell = table[max(0, r - size), phrases[k, TARGET_START]] + prices[k]
            if cell < table[r, j] and _fits(order, r, start, size):
                while j <= m and cell < table[r, j]:
                    table[r, j], j = cell, j + 1
    return table[len(order), m]


@kernel
def _trace(table: Floats, order: Ints, savings: Savings) -> Ints:
    """The linking edits, left to right, their source spans being places in `order`."""
    cost, phrases, prices, by_end = savings
    r, j = len(order), table.shape[1] - 1
    edits, count = np.empty((r, 5), np.int64), r
    while r and j:
        i, here = order[r - 1], table[r, j] + 1e-9
        size, width, phrase = 0, 1, NO_PHRASE
        if table[r - 1, j - 1] + cost[i, j - 1] <= here:
            size = 1
        for k in range(by_end[i], by_end[i + 1]):
            s0, t0 = phrases[k, SOURCE_START], phrases[k, TARGET_START]
            length = phrases[k, SOURCE_END] - s0
            usable = not size and phrases[k, TARGET_END] == j and _fits(order, r, s0, length)
            if usable and table[r - length, t0] + prices[k] <= here:
                size, width, phrase = length, j - t0, k
        if size:
            count -= 1
            edits[count] = r - size, r, j - width, j, phrase
        elif table[r - 1, j] <= here:
            size, width = 1, 0
        r, j = r - size, j - width
    return edits[count:]


@kernel
def _shifts(order: Ints, edits: Ints, alike: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """Moves that would bring unmatched alike words together: -length, first row, new place."""
    n, m = alike.shape
    free_rows, free_columns = np.ones(n, np.bool_), np.ones(m, np.bool_)
    # A block for target word j may go anywhere between the edits before and after j.
    early, late = np.zeros(m + 1, np.int64), np.full(m + 1, n)
    for k in range(len(edits)):
        r0, r1, t0, t1, phrase = edits[k]
        if phrase != NO_PHRASE or alike[order[r0], t0]:
            free_rows[r0:r1] = free_columns[t0:t1] = False
        early[t1], late[t0] = r1, r0
    for j in range(m):
        early[j + 1] = max(early[j + 1], early[j])
        late[m - j - 1] = min(late[m - j - 1], late[m - j])
    moves: set[tuple[int, int, int]] = set()
    for r in range(n):
        if not free_rows[r] or len(moves) >= MAX_MOVES:
            continue
        for j in range(m):
            if not (free_columns[j] and alike[order[r], j]):
                continue
            if r and j and free_rows[r - 1] and free_columns[j - 1] and alike[order[r - 1], j - 1]:
                continue
            # The unmatched run alone, and the same with the matched words that continue it.
            before = size = 0
            for greedy in (False, True):
                while size < min(MAX_BLOCK, n - r, m - j) and alike[order[r + size], j + size]:
                    if not (greedy or (free_rows[r + size] and free_columns[j + size])):
                        break
                    size += 1
                while (
                    greedy
                    and before < min(3, r, j)
                    and alike[order[r - before - 1], j - before - 1]
                ):
                    before += 1
                for place in (early[j - before], late[j + size]):
                    if not r - before <= place <= r + size:
                        moves.add((-size - before, r - before, place))
    return sorted(moves)


@kernel
def _move(order: Ints, start: int, size: int, place: int, out: Ints) -> None:
    for r in range(len(order)):
        if place <= r < start + size:
            out[r] = order[start + r - place] if r < place + size else order[r - size]
        elif start <= r < place:
            out[r] = order[r + size] if r < place - size else order[start + r - place + size]
        else:
            out[r] = order[r]


@kernel
def align(problem: Problem, alike: NDArray[np.bool_], shift: float) -> tuple[Ints, float]:
    """The edits, at the source's original positions, and their cost. `shift` < 0 forbids shifts."""
    n, m = alike.shape
    order, moved = np.arange(n), np.arange(n)
    table = np.zeros((n + 1, m + 1))
    _, deleting, inserting, _, _, _ = problem
    savings, spent, work = _savings(problem), deleting.sum() + inserting.sum(), 0.0
    distance = fill(table, order, 0, savings)
    edits = _trace(table, order, savings)
    while shift >= 0 and work < WORK:
        best, best_move = distance - shift - 1e-9, (0, 0, 0)
        trial, valid, limit = table.copy(), n, work + WORK / 20
        for minus_size, start, place in _shifts(order, edits, alike):
            _move(order, start, -minus_size, place, moved)
            # Rows before the first one that this move or the last one changed are still right.
            first = min(start, place, valid)
            result = fill(trial, moved, first, savings)
            work += (n - first) * m
            valid = min(start, place)
            if result < best - 1e-9:
                best, best_move = result, (start, -minus_size, place)
            if work > limit:
                break
        start, size, place = best_move
        if not size:
            break
        _move(order.copy(), start, size, place, order)
        distance, spent = fill(table, order, 0, savings), spent + shift
        edits = _trace(table, order, savings)
    for k in range(len(edits)):
        edits[k, SOURCE_START] = order[edits[k, SOURCE_START]]
        edits[k, SOURCE_END] = order[edits[k, SOURCE_END] - 1] + 1
    return edits, distance + spent
