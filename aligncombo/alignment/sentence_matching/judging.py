"""The probability that a box is a match: first by its own evidence, then beside the other boxes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from aligncombo.alignment.sentence_matching.boxes import Grid, members, order_gains
from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.learning.features import Column, as_table
from aligncombo.learning.network import Network
from aligncombo.storage.models import SHIPPED

WEIGHTS = SHIPPED / "documents.npz"
TRANSLATION_WEIGHTS = SHIPPED / "translated-documents.npz"
_HOPELESS = 0.01


@dataclass(frozen=True)
class Judge:
    alone: Network
    together: Network

    def __call__(self, grid: Grid, boxes: Ints, features: Floats32) -> tuple[Ints, Floats]:
        """The boxes that stand a chance, and their probabilities."""
        boxes, features = in_context(grid, boxes, features, self.alone.probabilities(features))
        return boxes, self.together.probabilities(features)


@cache
def shipped_judge(name: str) -> Judge:
    """`best`, `fast` or `translations`."""
    with np.load(TRANSLATION_WEIGHTS if name == "translations" else WEIGHTS) as arrays:
        alone = Network.from_arrays(arrays, f"{name}.alone.")
        return Judge(alone, Network.from_arrays(arrays, f"{name}.together."))


def in_context(
    grid: Grid, boxes: Ints, features: Floats32, chances: Floats
) -> tuple[Ints, Floats32]:
    """The boxes that stand a chance, with what their rivals and neighbours say of them."""
    is_kept = chances > _HOPELESS
    boxes, features, chances = boxes[is_kept], features[is_kept], chances[is_kept]
    s0, s1, t0, t1 = boxes.T
    columns = {
        "chance": chances,
        "log_odds": np.log(chances / (1.001 - chances)),
        **_claims("source", members(s0, s1), grid.window.source.copy, chances),
        **_claims("target", members(t0, t1), grid.window.target.copy, chances),
        **_order(grid, boxes, chances),
    }
    return boxes, np.hstack([features, as_table(columns)], dtype=np.float32)


def _claims(side: str, sentences: Ints, copy: Ints, chances: Floats) -> dict[str, Column]:
    """How strongly other boxes claim a box's sentences, and those beside them."""
    claims, best = np.zeros((2, len(copy)), np.float32)
    is_first = np.diff(sentences, prepend=-1) > 0
    np.add.at(claims, sentences, chances[:, None] * is_first)
    np.maximum.at(best, sentences, chances[:, None])
    best[copy >= 0] = 1
    beside = np.append(best, 1)
    return {
        f"{side}_share_of_claims": chances / claims[sentences].max(1),
        f"{side}_rival_lead": best[sentences].max(1) - chances,
        f"{side}_mean_claim": best.mean(),
        f"{side}_claim_before": beside[sentences[:, 0] - 1],
        f"{side}_claim_after": beside[sentences[:, -1] + 1],
    }


def _order(grid: Grid, boxes: Ints, chances: Floats) -> dict[str, Column]:
    """Whether likely boxes touch a box's corners, and what keeping it in order costs."""
    s0, s1, t0, t1 = boxes.T
    n, m = grid.shape
    # The best box that ends at each corner of the grid, and the best that starts there.
    ending, starting = np.zeros((2, n + 1, m + 1), np.float32)
    ending[1:, 1:] = starting[:-1, :-1] = grid.copies
    np.maximum.at(ending, (s1, t1), chances)
    np.maximum.at(starting, (s0, t0), chances)
    before, after = order_gains(starting[:-1, :-1])
    ending[0, 0] = starting[n, m] = 1
    columns = {}
    for name, corners, i, j, way in (
        ("previous", ending, s0, t0, -1),
        ("next", starting, s1, t1, 1),
    ):
        near = {
            (down, across): corners[(i + way * down).clip(0, n), (j + way * across).clip(0, m)]
            for down, across in np.ndindex(4, 4)
        }
        columns[f"{name}_touching"] = near[0, 0]
        columns[f"{name}_a_column_away"] = near[0, 1]
        columns[f"{name}_a_row_away"] = near[1, 0]
        columns[f"{name}_near"] = np.max(list(near.values()), axis=0)
    regret = before[-1, -1] - before[s0, t0] - chances - after[s1, t1]
    return columns | {
        "both_touching": ending[s0, t0] * starting[s1, t1],
        "regret": np.tanh(regret),
        "wide_regret": np.tanh(regret / 4),
        "share_in_order": before[-1, -1] / min(n, m),
    }
