"""A gold set's proposals with their features and labels, and what selection makes of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats
from aligncombo.core.atoms import atoms
from aligncombo.core.records import Record
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.plugin.base import FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.measuring import measure
from aligncombo.validation.selection import select

THRESHOLDS = np.arange(0.05, 0.91, 0.025).round(3)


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

    def out_of_fold(self, maxent: MaxEnt, folds: NDArray[np.int64]) -> Floats:
        """Each proposal's probability under a validator that saw no pair of its fold."""
        probabilities = np.zeros(len(self.batch))
        for fold in np.unique(folds):
            held = folds[self.batch.owners] == fold
            validator = maxent.fit(self.features.take(~held), self.labels[~held])
            probabilities[held] = validator.probabilities(self.features.take(held))
        return probabilities

    def counts(self, probabilities: Floats, thresholds: Sequence[float]) -> Counts:
        """Thresholds × pairs × counts, after selection."""
        # Selection is greedy, so a higher threshold keeps a prefix of what a lower one keeps.
        links = self.batch.links[
            select(self.batch, probabilities, min(thresholds))[self.batch.links[:, 0]]
        ]
        bounds = self.batch.owners[links[:, 0]].searchsorted(range(1, len(self.gold)))
        rows = []
        for k, own in enumerate(np.split(links, bounds)):
            own = own[np.argsort(-probabilities[own[:, 0]])]
            sizes = (probabilities[own[:, :1]] >= thresholds).sum(0).tolist()
            listed = [(i, j) for _, i, j in own.tolist()]
            by_size = {size: self._judge.row(k, listed[:size]) for size in set(sizes)}
            rows.append([by_size[size] for size in sizes])
        return np.array(rows, float).transpose(1, 0, 2)

    def best_threshold(self, probabilities: Floats) -> tuple[float, Counts]:
        """The threshold with the best sum of phrase F and link F, and the counts that it gives."""
        counts = self.counts(probabilities, THRESHOLDS.tolist())
        merits = np.array([f1(each) + f1(each, "link_macro") for each in counts])
        # Smoothing, and a slight pull to the middle, steady the choice on a small gold set.
        smooth = np.convolve(np.pad(merits, 2, "edge"), [1, 2, 3, 2, 1], "valid")
        best = int((smooth - np.abs(THRESHOLDS - 0.3)).argmax())
        return float(THRESHOLDS[best]), counts[best]
