"""Wrapper feature selection by hill climbing and beam search (section 3.4.5)."""

from collections.abc import Callable
from functools import cache

Subset = frozenset[int]


def select(size: int, merit: Callable[[Subset], float], forward: bool, beam: int) -> list[int]:
    """Add, or remove, one feature a step, for as long as the best merit rises.

    The `beam` best subsets of each step are all carried on; a beam of 1 is hill climbing.
    """
    merit, everything = cache(merit), frozenset(range(size))
    best: Subset = frozenset() if forward else everything
    frontier = [best]
    while True:
        steps = {s ^ {k} for s in frontier for k in (everything - s if forward else s)}
        frontier = sorted(sorted(steps, key=sorted), key=merit, reverse=True)[:beam]
        if not frontier or merit(frontier[0]) <= merit(best):
            return sorted(best)
        best = frontier[0]
