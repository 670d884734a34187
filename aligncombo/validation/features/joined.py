"""Features of the aligners that joined a trained validator."""

from dataclasses import replace

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch, Column


class Joined(FeatureGroup):
    """Whether an aligner that joined later proposed the pair, or a rival for one of its tokens.

    Both are 0 where that aligner is silent, so their weights change nothing outside its domain.
    """

    name = "JOINED"
    options = {"founders": 0}

    def features_batch(self, batch: Batch) -> dict[str, Column]:
        columns: dict[str, Column] = {}
        for k in range(self.options["founders"], len(batch.aligners)):
            columns[f"{batch.aligners[k]}.proposed"] = batch.scores[:, k].clip(0)
            columns[f"{batch.aligners[k]}.rival"] = rivalry(batch, k)
        return columns


def rivalry(batch: Batch, aligner: int) -> Floats:
    """For what the aligner did not propose, its best score for a pair that links the same token."""
    scores, rows = batch.scores[:, aligner], batch.links[:, 0]
    tokens = batch.origins[rows] + batch.links[:, 1:]
    claimed, strongest = np.zeros(len(batch.words)), np.zeros(len(batch))
    np.maximum.at(claimed, tokens, scores[rows, None])
    np.maximum.at(strongest, rows, claimed[tokens].max(1))
    return np.where(scores < 0, strongest, 0)


def of_founders(batch: Batch, founders: int) -> Batch:
    """The batch with the scores of only so many aligners; of all, for 0."""
    if not founders:
        return batch
    return replace(batch, aligners=batch.aligners[:founders], scores=batch.scores[:, :founders])
