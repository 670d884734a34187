"""Features of where the phrases stand and how long they are."""

import numpy as np

from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column


class Position(FeatureGroup):
    name = "REL"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        n, m = np.diff(batch.starts).reshape(-1, 2)[batch.owners].T
        s0, s1, t0, t1 = batch.boxes.T
        return {"distance": np.abs((s0 + s1) / n - (t0 + t1) / m) / 2}


class Cooccurrence(FeatureGroup):
    """How many of the two phrases also occur elsewhere in the other sentence."""

    name = "COOC"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        from aligncombo.validation.features.kernels import elsewhere

        return {"elsewhere": elsewhere(batch.word_ids, batch.starts, batch.boxes, batch.owners)}


class Length(FeatureGroup):
    name = "LEN"

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        sizes = batch.boxes[:, 1::2] - batch.boxes[:, ::2]
        shorter, longer = np.minimum(*sizes.T), np.maximum(*sizes.T)
        links = np.diff(batch.link_bounds)
        return {
            "ratio": shorter / longer,
            "shorter": shorter.clip(1, 5),
            "longer": longer.clip(1, 7),
            "density": links / (shorter * longer),
        }
