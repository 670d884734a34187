"""Scores each candidate pair of a pile, since near is not the same.

Two small networks, fitted by `training/piles.py`: one sees a pair, and the next also sees what
the first made of its neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.learning.features import as_table
from aligncombo.learning.network import Network
from aligncombo.piles.features import Candidates, graph_features
from aligncombo.runtime.batches import Progress, silently
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "piles.npz"
HOPELESS = 0.003
"""A pair with a lower first score is dropped."""
_PAIRS_A_STEP = 50_000


class Scored(NamedTuple):
    pairs: Ints
    scores: Floats

    def best_first(self, threshold: float) -> "Scored":
        scores = self.scores.round(4)
        order = np.argsort(-scores, kind="stable")
        order = order[scores[order] >= threshold]
        return Scored(self.pairs[order], scores[order])


def scored_pairs(
    keys: Sequence[str], vectors: Floats32 | None, lang: str, progress: Progress = silently
) -> Scored:
    """`keys` are two or more distinct texts, as their words joined by spaces."""
    candidates = Candidates(keys, vectors, lang, progress)
    preset = "fast" if vectors is None else "best"
    with np.load(WEIGHTS) as arrays:
        first = Network.from_arrays(arrays, f"{preset}.first.")
        second = Network.from_arrays(arrays, f"{preset}.second.")
    starts, kept = range(0, len(candidates.pairs), _PAIRS_A_STEP), []
    for start in progress(starts, "Checking", len(starts), "blocks"):
        part = slice(start, start + _PAIRS_A_STEP)
        columns = candidates.features(part)
        # In double precision, so that the order of a sum cannot show in a rounded score.
        table = as_table(columns).astype(float)
        scores = first.probabilities(table)
        found = candidates.pairs[part], table, scores
        kept.append([own[scores >= HOPELESS] for own in found])
    pairs, table, scores = map(np.concatenate, zip(*kept, strict=True))
    table = np.hstack([table, graph_features(pairs, scores, len(keys))])
    return Scored(pairs, second.probabilities(table))
