"""The links that a batch's proposals make, and the probability of each."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.sentences import MAX_TOKENS
from aligncombo.core.spans import Link
from aligncombo.learning.linear import sigmoid
from aligncombo.plugin.batch import Batch

# Each is a slope and a bias for a logit. `benchmarks.ablation` shows how well they fit.
_OF_NETWORKS = 0.8, -0.15
"""Networks are a little too sure of themselves."""
_OF_PROPOSALS = 0.75, 0.85
"""A link may be right though no proposal has its phrase's ends right."""
_VETO = 3
"""A link is at most this many times as likely as its proposals, so gold can overrule a network."""


class Cells:
    """The distinct links, in order. `places` gives the cell of each row of `batch.links`."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._rows, i, j = batch.links.T
        shape = max(1, len(batch.pairs)), MAX_TOKENS, MAX_TOKENS
        keys = np.ravel_multi_index((batch.owners[self._rows], i, j), shape)
        distinct, self.places = np.unique(keys, return_inverse=True)
        self._owners, self._sources, self._targets = np.unravel_index(distinct, shape)

    def highest(self, values: Floats | Mask) -> Floats:
        """For each cell, the highest value among the proposals that link it."""
        found = np.zeros(len(self._owners))
        np.maximum.at(found, self.places, values[self._rows].astype(float))
        return found

    def probabilities(self, of_proposals: Floats) -> Floats:
        """What the networks say of each cell, within the bounds that its proposals set."""
        # A link lies in one atom only, so the probabilities of its proposals add up.
        total = np.bincount(self.places, of_proposals[self._rows], len(self._owners))
        found = np.where(
            np.isnan(self._network_logits),
            _calibrated(_logit(total.astype(float)), *_OF_PROPOSALS),
            _calibrated(np.nan_to_num(self._network_logits), *_OF_NETWORKS),
        )
        return np.maximum(np.minimum(found, _VETO * total), self.highest(of_proposals))

    def by_pair(self, wanted: Mask, values: Floats) -> list[dict[Link, float]]:
        """Each pair's wanted links, with their values."""
        links = zip(self._sources[wanted].tolist(), self._targets[wanted].tolist(), strict=True)
        items = list(zip(links, values[wanted].tolist(), strict=True))
        bounds = self._owners[wanted].searchsorted(range(len(self._batch.pairs) + 1))
        return [dict(items[start:end]) for start, end in pairwise(bounds.tolist())]

    @cached_property
    def _network_logits(self) -> Floats:
        """The mean over the networks; NaN where there is none."""
        batch = self._batch
        said = np.full((len(batch.aligners), len(self._owners)), np.nan)
        bounds = self._owners.searchsorted(range(len(batch.pairs) + 1)).tolist()
        for owner, aligner in np.argwhere(networks(batch)).tolist():
            own = slice(bounds[owner], bounds[owner + 1])
            grid = batch.pairs[owner].grids[batch.aligners[aligner]]
            said[aligner, own] = grid[self._sources[own], self._targets[own]]
        counts = np.isfinite(said).sum(0)
        return np.asarray(np.nansum(_logit(said), 0) / np.where(counts, counts, np.nan))


def networks(batch: Batch) -> Mask:
    """Pairs × aligners: which left a reliable grid."""
    found = np.zeros((len(batch.pairs), len(batch.aligners)), bool)
    for owner, pair in enumerate(batch.pairs):
        if pair.reliable:
            found[owner] = [name in pair.reliable for name in batch.aligners]
    return found


def _logit(probabilities: Floats) -> Floats:
    bounded = probabilities.clip(1e-5, 1 - 1e-5)
    return np.log(bounded / (1 - bounded))


def _calibrated(logits: Floats, slope: float, bias: float) -> Floats:
    return sigmoid(slope * logits + bias)
