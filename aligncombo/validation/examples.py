"""A gold set's proposals with their features and labels, and what selection makes of them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.atoms import atoms
from aligncombo.core.records import Record
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.validation.measuring import Features, measure
from aligncombo.validation.selection import choose
from aligncombo.validation.validator import Validator

THRESHOLDS = np.arange(0.05, 0.91, 0.025).round(3)


class Learner(Protocol):
    def fit(self, features: Features, labels: Mask) -> Validator: ...


class Examples:
    def __init__(
        self, gold: Sequence[Record], batch: Batch, groups: Sequence[FeatureGroup]
    ) -> None:
        self.gold, self.batch = gold, batch
        self.features = measure(groups, batch)
        # Only an atom is positive: a join of two would earn precision and no recall.
        wanted = [atoms(record.links) for record in gold]
        rows = zip(batch.owners.tolist(), batch.boxes.tolist(), strict=True)
        self.labels = np.array([tuple(box) in wanted[owner] for owner, box in rows], bool)

    @cached_property
    def _judge(self) -> Judge:
        return Judge(self.gold)

    def out_of_fold(self, learner: Learner, folds: NDArray[np.int64]) -> Floats:
        """Each proposal's probability under a validator that saw no pair of its fold."""
        probabilities = np.zeros(len(self.batch))
        for fold in np.unique(folds):
            held = folds[self.batch.owners] == fold
            validator = learner.fit(self.features.take(~held), self.labels[~held])
            probabilities[held] = validator.probabilities(self.features.take(held))
        return probabilities

    def counts(self, probabilities: Floats, thresholds: Sequence[float]) -> Counts:
        """Thresholds × pairs × counts, after selection."""
        owned, links = self.batch.links[:, 0], self.batch.links[:, 1:]
        chosen = np.array([choose(self.batch, probabilities, each)[owned] for each in thresholds])
        rows = []
        for k, (start, end) in enumerate(pairwise(self.batch.link_bounds[self.batch.bounds])):
            # Most thresholds give a pair the same links.
            distinct = {mask.tobytes(): mask for mask in chosen[:, start:end]}
            judged = {
                key: self._judge.row(k, [(i, j) for i, j in links[start:end][mask].tolist()])
                for key, mask in distinct.items()
            }
            rows.append([judged[mask.tobytes()] for mask in chosen[:, start:end]])
        return np.array(rows, float).transpose(1, 0, 2)

    def best_threshold(self, probabilities: Floats) -> tuple[float, Counts]:
        """The threshold with the best sum of phrase F and link F, and the counts that it gives."""
        counts = self.counts(probabilities, THRESHOLDS.tolist())
        merits = np.array([f1(each) + f1(each, "link_macro") for each in counts])
        # Smoothing, and a slight pull to the middle, steady the choice on a small gold set.
        smooth = np.convolve(np.pad(merits, 2, "edge"), [1, 2, 3, 2, 1], "valid")
        best = int((smooth - np.abs(THRESHOLDS - 0.3)).argmax())
        return float(THRESHOLDS[best]), counts[best]
