"""How far to trust each member, given a belief in each cell."""

from typing import NamedTuple

import numpy as np

from aligncombo.combining.cells import Cells
from aligncombo.core.arrays import Floats

_PRIOR_LINKS = 3
"""Each rate starts from this many made-up links, which steady it on a single pair."""
_COPYING = 8
"""Two members count as one to the degree of their overlap, raised to this power."""


class Rates(NamedTuple):
    """A value for each member.

    `originality` is 1 for a member like no other, and 1/2 for each of two copies.
    `lone_precision` is that of the links on which it is outvoted.
    """

    precision: Floats
    recall: Floats
    lone_precision: Floats
    originality: Floats

    @property
    def f(self) -> Floats:
        return 2 * self.precision * self.recall / (self.precision + self.recall)

    def weights(self, sharpness: int = 4) -> Floats:
        """Shares of the vote. The sharper they are, the more goes to the best member."""
        weights = self.originality * (self.f / self.f.max()) ** sharpness
        return weights / weights.sum()


def first_belief(cells: Cells, originality: Floats) -> Floats:
    """A plain vote, in which copies count once."""
    return cells.votes @ originality / originality.sum()


def originality_of(cells: Cells) -> Floats:
    votes = cells.votes * _telling(cells)[:, None]
    shared = votes.T @ cells.votes
    sizes = shared.diagonal()
    overlap = (shared + 1e-9) / (sizes + sizes[:, None] - shared + 1e-9)
    return np.asarray(1 / (overlap**_COPYING).sum(1))


def estimate(cells: Cells, belief: Floats, originality: Floats) -> Rates:
    telling = _telling(cells)
    right = (telling * belief) @ cells.votes
    lone = telling * (first_belief(cells, originality) <= 0.5)
    return Rates(
        _rate(right, telling @ cells.votes, 0.7),
        _rate(right, telling @ belief, 0.7),
        _rate((lone * belief) @ cells.votes, lone @ cells.votes, 0.3),
        originality,
    )


def _telling(cells: Cells) -> Floats:
    """Any program links identical words, so those say little about it."""
    return np.where(cells.identical, 0.2, 1.0)


def _rate(part: Floats, whole: Floats, prior: float) -> Floats:
    return (part + prior * _PRIOR_LINKS) / (whole + _PRIOR_LINKS)
