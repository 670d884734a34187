"""Other aligners' opinions of each link, weighed by small networks, as an aligner.

In a translation the aligners often get one part of a phrase right each, so that none proposes it
whole. The presets for two languages end with this aligner; `training/translations.py` fits it.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate
from aligncombo.learning.network import Network
from aligncombo.plugin.base import Aligner

ROUNDS = 2
"""Each round's network reads what the one before believes of the links around."""
_THRESHOLDS = (0.45, 0.3, 0.6, 0.18, 0.75, 0.9)
_FILE = "networks.npz"


class Blend(Aligner):
    """It reads the grids and cosines of its `members`, which run before it."""

    name = "blend"
    offers = ("grid",)
    takes_parts = True
    pretrained = True
    members: Sequence[str] = ()
    networks: Sequence[Network] = ()

    def load(self, folder: Path, state_version: int) -> None:
        with np.load(folder / _FILE) as arrays:
            self.members = arrays["members"].tolist()
            self.networks = [Network.from_arrays(arrays, f"{k}.") for k in range(ROUNDS)]

    def save(self, folder: Path) -> None:
        arrays = {"members": np.array(self.members)}
        for k, network in enumerate(self.networks):
            arrays |= network.arrays(f"{k}.")
        np.savez_compressed(folder / _FILE, allow_pickle=False, **arrays)

    def propose(self, pair: Pair) -> Iterable[Candidate]:
        from aligncombo.plugin.grids import candidates_from_grid

        if not pair.grids.keys() >= set(self.members):
            raise AligncomboError(f"it needs {', '.join(self.members)} before it in --aligners")
        pair.grids[self.name] = grid = self.belief(pair)
        pair.reliable.add(self.name)
        return candidates_from_grid(grid, _THRESHOLDS)

    def belief(self, pair: Pair) -> Floats32:
        from aligncombo.alignment.blend_features import LinkFeatures

        features = LinkFeatures(pair, self.members)
        belief = features.first_belief
        for network in self.networks:
            belief = features.as_grid(network.probabilities(features.table(belief)))
        return belief
