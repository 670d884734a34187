"""Chooses each pair's word links, and gives each a probability."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.sentences import MAX_TOKENS
from aligncombo.core.spans import Link
from aligncombo.plugin.batch import Batch


class Links(NamedTuple):
    """For each pair, its links in order, and their probabilities."""

    links: list[list[Link]]
    probabilities: list[list[float]]


def links_of(
    batch: Batch, kept: Mask, probabilities: Floats, threshold: float | None = None
) -> Links:
    """`probabilities` are those of all the proposals."""
    rows, i, j = batch.links[kept[batch.links[:, 0]]].T
    shape = max(1, len(batch.pairs)), MAX_TOKENS, MAX_TOKENS
    keys, cells = np.unique(
        np.ravel_multi_index((batch.owners[rows], i, j), shape), return_inverse=True
    )
    best = np.zeros(len(keys))
    np.maximum.at(best, cells, probabilities[rows])
    owners, i, j = np.unravel_index(keys, shape)
    links, chances = list(zip(i.tolist(), j.tolist(), strict=True)), best.round(4).tolist()
    bounds = list(pairwise(owners.searchsorted(range(len(batch.pairs) + 1)).tolist()))
    return Links([links[a:b] for a, b in bounds], [chances[a:b] for a, b in bounds])
