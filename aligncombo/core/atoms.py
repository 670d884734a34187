"""From word links to phrase pairs: atoms, and the composites that joining them gives."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from aligncombo.core.spans import Box, Link

MAX_COMPOSITE = 6


def atoms(links: Collection[Link]) -> dict[Box, list[Link]]:
    """For each link, the smallest span pair that holds it and that no link leaves.

    Each atom comes with the links that gave it; an atom nested in its gap keeps its own.
    """
    rows: dict[int, list[int]] = {}
    columns: dict[int, list[int]] = {}
    for i, j in sorted(links):
        rows.setdefault(i, []).append(j)
        columns.setdefault(j, []).append(i)
    found: dict[Box, list[Link]] = {}
    for i, row in rows.items():
        j = row[0]
        if len(row) == 1 and len(columns[j]) == 1:
            found[i, i + 1, j, j + 1] = [(i, j)]
        else:
            found.setdefault(_close(i, j, rows, columns), []).extend([(i, j) for j in row])
    return found


def _close(i: int, j: int, rows: dict[int, list[int]], columns: dict[int, list[int]]) -> Box:
    top, bottom, left, right = i, i, j, j
    while True:
        before = top, bottom, left, right
        for k in range(top, bottom + 1):
            if row := rows.get(k):
                left, right = min(left, row[0]), max(right, row[-1])
        for k in range(left, right + 1):
            if column := columns.get(k):
                top, bottom = min(top, column[0]), max(bottom, column[-1])
        if (top, bottom, left, right) == before:
            return top, bottom + 1, left, right + 1


def with_composites(boxes: Iterable[Box]) -> set[Box]:
    """The boxes, and every join of two that are adjacent on both sides, again and again."""
    known = set(boxes)
    starting: defaultdict[int, list[Box]] = defaultdict(list)
    ending: defaultdict[int, list[Box]] = defaultdict(list)
    waiting = list(known)
    while waiting:
        box = s0, s1, t0, t1 = waiting.pop()
        for a0, a1, b0, b1 in starting[s1] + ending[s0]:
            if b0 == t1 or b1 == t0:
                if s1 - s0 + a1 - a0 > MAX_COMPOSITE or t1 - t0 + b1 - b0 > MAX_COMPOSITE:
                    continue
                joined = min(s0, a0), max(s1, a1), min(t0, b0), max(t1, b1)
                if joined not in known:
                    known.add(joined)
                    waiting.append(joined)
        starting[s0].append(box)
        ending[s1].append(box)
    return known
