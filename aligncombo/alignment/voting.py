"""The aligners' vote on each link, as an aligner. `train` adds it beside stored links."""

from collections.abc import Iterable

import numpy as np

from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate
from aligncombo.plugin.base import Aligner

_SHARES = (0.45, 0.3, 0.7)


class Vote(Aligner):
    """A phrase pair may have each link from a majority, though no one aligner has them all.

    It reads the grids of the aligners before it, and is silent without that of `needs`.
    """

    name = "link-vote"
    offers = ("grid",)
    options = {"needs": ""}

    def propose(self, pair: Pair) -> Iterable[Candidate]:
        from aligncombo.plugin.grids import candidates_from_grid

        if self.options["needs"] not in pair.grids:
            return ()
        votes = [grid for name, grid in pair.grids.items() if name != self.name]
        pair.grids[self.name] = np.mean(votes, 0, np.float32)
        return candidates_from_grid(pair.grids[self.name], _SHARES)
