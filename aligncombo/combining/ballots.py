"""What the members say of one pair."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.core.spans import Link

_LEAST_CHANCE = 0.02


class Opinion(NamedTuple):
    """A member's links. Its `chances`, from 0 to 1, may also cover links that it left out."""

    links: Collection[Link]
    chances: Mapping[Link, float] | None = None

    def swapped(self) -> "Opinion":
        chances = self.chances and {(j, i): chance for (i, j), chance in self.chances.items()}
        return Opinion([(j, i) for i, j in self.links], chances)


class Ballot(NamedTuple):
    """A pair's words in their normal form, and an opinion from each member."""

    source: Sequence[str]
    target: Sequence[str]
    opinions: Sequence[Opinion]

    def swapped(self) -> "Ballot":
        return Ballot(self.target, self.source, [own.swapped() for own in self.opinions])


def chances_in(grid: Floats32) -> dict[Link, float]:
    """Those worth weighing, in a grid of link probabilities."""
    return {(i, j): float(grid[i, j]) for i, j in np.argwhere(grid >= _LEAST_CHANCE).tolist()}
