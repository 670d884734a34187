"""Which of two versions' tables, rows or columns are the same ones."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

_REACH = 30
"""A line is compared with this many on each side of its own place, so time stays linear."""


class Line(NamedTuple):
    """`header` tells it from its neighbours. `cells` are all its texts."""

    header: Hashable
    cells: tuple[str, ...]


Likeness = Callable[[Sequence[str], Sequence[str]], float]
Both = tuple[int | None, int | None]
"""The old and the new number of one line, with None where a version lacks it."""


def line_up(
    old: Sequence[Line], new: Sequence[Line], likeness: Likeness, least: float
) -> dict[int, int]:
    """The new number for each old one: first of equal lines, then by header, then by content."""
    found = equal_items(old, new)

    def rest() -> tuple[list[int], list[int]]:
        taken = set(found.values())
        ours = [i for i in range(len(old)) if i not in found]
        return ours, [j for j in range(len(new)) if j not in taken]

    headed = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
    for side, (lines, numbers) in enumerate(zip((old, new), rest(), strict=True)):
        for number in numbers:
            headed[lines[number].header][side].append(number)

    def like(i: int, j: int) -> float:
        return likeness(old[i].cells, new[j].cells)

    for header, (ours, theirs) in headed.items():
        found |= likeliest(ours, theirs, like, 0) if header else {}
    return found | likeliest(*rest(), like, least)


def equal_items(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """As many as can be in their order, and then those that moved."""
    numbers: dict[Hashable, int] = {}
    ours, theirs = ([numbers.setdefault(own, len(numbers)) for own in side] for side in (old, new))
    blocks = LCSseq.opcodes(ours, theirs).as_matching_blocks()
    found = {i + k: j + k for i, j, size in blocks for k in range(size)}
    free = defaultdict[int, deque[int]](deque)
    for j in sorted(set(range(len(new))) - set(found.values())):
        free[theirs[j]].append(j)
    moved = [i for i in range(len(old)) if i not in found]
    return found | {i: free[ours[i]].popleft() for i in moved if free[ours[i]]}


def likeliest(
    ours: Sequence[int], theirs: Sequence[int], like: Callable[[int, int], float], least: float
) -> dict[int, int]:
    """The best pairs first. Of equal ones, those nearest to their own place."""
    ranked = []
    for rank, i in enumerate(ours):
        own = rank * len(theirs) // len(ours)
        for near in range(max(0, own - _REACH), min(len(theirs), own + _REACH + 1)):
            if (score := like(i, theirs[near])) >= least:
                ranked.append((-score, abs(near - own), i, theirs[near]))
    found: dict[int, int] = {}
    taken = set[int]()
    for _, _, i, j in sorted(ranked):
        if i not in found and j not in taken:
            found[i] = j
            taken.add(j)
    return found


def merged_order(found: dict[int, int], old_count: int, new_count: int) -> list[Both]:
    """The new version's order, with each removed line after the one that it followed."""
    olds = {j: i for i, j in found.items()}
    removed = defaultdict[int, list[Both]](list)
    after = -1
    for i in range(old_count):
        if i in found:
            after = found[i]
        else:
            removed[after].append((i, None))
    order = removed[-1]
    for j in range(new_count):
        order += [(olds.get(j), j), *removed[j]]
    return order
