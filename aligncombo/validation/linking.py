"""Chooses each pair's word links, and gives each a probability."""

from typing import NamedTuple

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.spans import Link
from aligncombo.plugin.batch import Batch
from aligncombo.validation.cells import Cells
from aligncombo.validation.selection import choose


class Links(NamedTuple):
    """For each pair, its links in order, and their probabilities."""

    links: list[list[Link]]
    probabilities: list[list[float]]


def links_of(
    batch: Batch, kept: Mask, probabilities: Floats, threshold: float | None = None
) -> Links:
    """The kept proposals' links, and those of the ones that are chosen for their links alone.

    Without a threshold there is no validator: `probabilities` are the aligners' scores, and a link
    takes the best.
    """
    cells = Cells(batch)
    if threshold is None:
        chances = cells.highest(probabilities * kept)
    else:
        kept = kept | choose(batch, probabilities, threshold)
        chances = cells.probabilities(probabilities)
    found = cells.by_pair(cells.highest(kept) > 0, chances.round(4))
    return Links([list(own) for own in found], [list(own.values()) for own in found])
