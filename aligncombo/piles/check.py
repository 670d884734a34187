"""Scores each candidate pair of a pile, since near is not the same.

Two small networks, fitted by `training/piles.py`: one sees a pair, and the next also sees what
the first made of its neighbours.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.piles.features import Candidates, graph_features
from aligncombo.runtime.batches import Progress, silently
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "piles.npz"
LAYERS = ("hidden", "hidden_bias", "out", "out_bias")
HOPELESS = 0.003
"""A pair with a lower first score is dropped."""
_CONFLICT_SHARE = 0.25
"""What opposite words, another number or a bare negation leave of a score."""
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
    with np.load(WEIGHTS) as arrays:
        weights = dict(arrays)
    preset = "fast" if vectors is None else "best"
    starts, parts = range(0, len(candidates.pairs), _PAIRS_A_STEP), []
    for start in progress(starts, "Checking", len(starts), "blocks"):
        part = slice(start, start + _PAIRS_A_STEP)
        features, conflicts = candidates.features(part)
        first = judged(weights, f"{preset}.first", features)
        columns = candidates.pairs[part], features, np.asarray(conflicts.any(1)), first
        parts.append([column[first >= HOPELESS] for column in columns])
    pairs, features, conflicts, first = map(np.concatenate, zip(*parts, strict=True))
    features = np.hstack([features, graph_features(pairs, first, len(keys))])
    second = judged(weights, f"{preset}.second", features)
    return Scored(pairs, second * np.where(conflicts, _CONFLICT_SHARE, 1))


def judged(weights: Mapping[str, Floats32], network: str, features: Floats32) -> Floats:
    hidden, hidden_bias, out, out_bias = (weights[f"{network}.{name}"] for name in LAYERS)
    # In double precision, so that the order of a sum cannot show in a rounded score.
    parts = np.array_split(features, 1 + len(features) // _PAIRS_A_STEP)
    logits = [np.maximum(part.astype(float) @ hidden + hidden_bias, 0) @ out for part in parts]
    return expit(np.concatenate(logits) + out_bias)
