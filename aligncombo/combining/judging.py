"""Judges cells in rounds: beliefs give each member's rates, and those give better beliefs."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from aligncombo.combining.cells import Cells
from aligncombo.combining.features import Features
from aligncombo.combining.trust import Rates, estimate, first_belief, originality_of
from aligncombo.core.arrays import Floats
from aligncombo.core.spans import Link
from aligncombo.learning.features import as_table
from aligncombo.learning.network import Network
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "combining.npz"
ROUNDS = 2


def default_threshold(translations: bool) -> float:
    """Paraphrases are aligned for their phrases, and one stray link fuses two of those."""
    return 0.4 if translations else 0.55


@cache
def shipped() -> list[Network]:
    with np.load(WEIGHTS) as arrays:
        return [Network.from_arrays(arrays, f"{k}.") for k in range(ROUNDS)]


def judge(cells: Cells, networks: Sequence[Network]) -> tuple[Floats, Rates]:
    """Each cell's probability, and the members' rates that follow from those."""
    originality = originality_of(cells)
    belief = first_belief(cells, originality)
    rates = estimate(cells, belief, originality)
    if len(cells) and networks:
        features = Features(cells)
        for network in networks:
            belief = network.probabilities(as_table(features.columns(rates, belief)))
            rates = estimate(cells, belief, originality)
    return belief, rates


def chosen(cells: Cells, belief: Floats, threshold: float) -> list[dict[Link, float]]:
    """Each pair's links in order, with their probabilities."""
    found: list[dict[Link, float]] = [{} for _ in cells.source.lengths]
    columns = cells.owners, cells.source.positions, cells.target.positions, belief
    kept = (column[belief >= threshold].tolist() for column in columns)
    for owner, i, j, probability in zip(*kept, strict=True):
        found[owner][i, j] = probability
    return found
