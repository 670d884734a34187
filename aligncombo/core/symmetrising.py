"""The usual ways to merge the links of two directions (Koehn, Och & Marcu 2003).

Growing depends on the order in which links are visited. This order is that of Moses' `symal`.
"""

from collections.abc import Set
from heapq import heappop, heappush

from aligncombo.core.errors import unknown
from aligncombo.core.spans import Link

SYMMETRISATIONS = (
    "intersection",
    "union",
    "grow",
    "grow-diag",
    "grow-diag-final",
    "grow-diag-final-and",
)
_BESIDE = ((0, -1), (-1, 0), (0, 1), (1, 0))
_DIAGONAL = ((-1, -1), (1, -1), (-1, 1), (1, 1))


def symmetrise(forward: Set[Link], reverse: Set[Link], method: str) -> set[Link]:
    """`forward` gives each target word one source word at most, and `reverse` the other way."""
    if method not in SYMMETRISATIONS:
        raise unknown("symmetrisation", method, SYMMETRISATIONS)
    union = {*forward, *reverse}
    if method == "union":
        return union
    links = set(forward & reverse)
    if method == "intersection":
        return links
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def take(i: int, j: int, free_ends: int) -> bool:
        if (i not in sources) + (j not in targets) < free_ends:
            return False
        links.add((i, j))
        sources.add(i)
        targets.add(j)
        return True

    steps = _BESIDE + _DIAGONAL if "diag" in method else _BESIDE
    # Sweeps go by target, then by source. A link that is added behind waits for the next sweep.
    waiting = sorted((0, j, i) for i, j in links)
    while waiting:
        sweep, j, i = heappop(waiting)
        for di, dj in steps:
            if (i + di, j + dj) in union and take(i + di, j + dj, 1):
                heappush(waiting, (sweep + ((dj, di) < (0, 0)), j + dj, i + di))
    if "final" in method:
        for direction in (forward, reverse):
            for j, i in sorted((j, i) for i, j in direction):
                take(i, j, 2 if method.endswith("and") else 1)
    return links
