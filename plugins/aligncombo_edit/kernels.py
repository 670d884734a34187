"""Weighted edit distance with phrase edits, and TER's greedy search for block shifts.

`order` lists the source tokens as the shifts so far have left them. `cost[i, j]` is the price of
linking two words, and a row of `phrases` is a span pair, sorted by the end of its source span.
"""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Floats, Ints, kernel

Problem = tuple[Floats, Floats, Floats, Ints, Floats, Ints]
"""Costs of links, deletions and insertions; phrases, their costs, and their first row by end."""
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
def fill(table: Floats, order: Ints, first: int, problem: Problem) -> float:
    """Fill the rows after `first`, and give the distance."""
    cost, deleting, inserting, phrases, prices, by_end = problem
    m = len(inserting)
    for r in range(first + 1, len(order) + 1):
        i = order[r - 1]
        table[r, 0] = table[r - 1, 0] + deleting[i]
        for j in range(m):
            table[r, j + 1] = min(table[r - 1, j] + cost[i, j], table[r - 1, j + 1] + deleting[i])
        for k in range(by_end[i], by_end[i + 1]):
            start = phrases[k, SOURCE_START]
            t0, t1 = phrases[k, TARGET_START], phrases[k, TARGET_END]
            size = phrases[k, SOURCE_END] - start
            if _fits(order, r, start, size):
                table[r, t1] = min(table[r, t1], table[r - size, t0] + prices[k])
        best = table[r, 0]
        for j in range(m):
            table[r, j + 1] = best = min(table[r, j + 1], best + inserting[j])
    return table[len(order), m]


@kernel
def _trace(table: Floats, order: Ints, problem: Problem) -> Ints:
    """The linking edits, left to right, their source spans being places in `order`."""
    cost, deleting, _, phrases, prices, by_end = problem
    r, j = len(order), table.shape[1] - 1
    edits, count = np.empty((r, 5), np.int64), r
    while r and j:
        i, here = order[r - 1], table[r, j] + 1e-9
        size, width, phrase = 0, 1, NO_PHRASE
        if table[r - 1, j - 1] + cost[i, j - 1] <= here:
            size = 1
        for k in range(by_end[i], by_end[i + 1]):
            s0, s1, t0, t1 = phrases[k]
            usable = not size and t1 == j and _fits(order, r, s0, s1 - s0)
            if usable and table[r - (s1 - s0), t0] + prices[k] <= here:
                size, width, phrase = s1 - s0, j - t0, k
        if size:
            count -= 1
            edits[count] = r - size, r, j - width, j, phrase
        elif table[r - 1, j] + deleting[i] <= here:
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
    _, _, inserting, _, _, _ = problem
    table[0, 1:] = np.cumsum(inserting)
    distance = fill(table, order, 0, problem)
    spent = work = 0.0
    edits = _trace(table, order, problem)
    while shift >= 0 and work < WORK:
        best, best_move = distance - shift - 1e-9, (0, 0, 0)
        trial, valid, limit = table.copy(), n, work + WORK / 20
        for minus_size, start, place in _shifts(order, edits, alike):
            _move(order, start, -minus_size, place, moved)
            # Rows before the first one that this move or the last one changed are still right.
            first = min(start, place, valid)
            result = fill(trial, moved, first, problem)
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
        distance, spent = fill(table, order, 0, problem), spent + shift
        edits = _trace(table, order, problem)
    for k in range(len(edits)):
        edits[k, SOURCE_START] = order[edits[k, SOURCE_START]]
        edits[k, SOURCE_END] = order[edits[k, SOURCE_END] - 1] + 1
    return edits, distance + spent
