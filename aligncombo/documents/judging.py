"""The probability that a box is a match: first by its own evidence, then beside the other boxes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.documents.boxes import Grid, members, order_gains

WEIGHTS = Path(__file__).parents[1] / "models" / "documents.npz"
_HOPELESS = 0.01


@dataclass(frozen=True)
class Perceptrons:
    """Networks with one hidden layer, side by side, whose log odds are averaged."""

    hidden: Floats32
    hidden_bias: Floats32
    output: Floats32
    output_bias: Floats32

    def __call__(self, features: Floats32) -> Floats32:
        hidden = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return 1 / (1 + np.exp(-(hidden @ self.output + self.output_bias).clip(-30, 30)))


@dataclass(frozen=True)
class Judge:
    alone: Perceptrons
    together: Perceptrons

    def __call__(self, grid: Grid, boxes: Ints, features: Floats32) -> tuple[Ints, Floats32]:
        """The boxes that stand a chance, and their probabilities."""
        boxes, features = in_context(grid, boxes, features, self.alone(features))
        return boxes, self.together(features)


@cache
def shipped_judge(preset: str) -> Judge:
    with np.load(WEIGHTS) as arrays:
        stages = [
            Perceptrons(*(arrays[f"{preset}.{stage}.{k}"] for k in range(4)))
            for stage in ("alone", "together")
        ]
    return Judge(*stages)


def in_context(
    grid: Grid, boxes: Ints, features: Floats32, chances: Floats32
) -> tuple[Ints, Floats32]:
    """The boxes that stand a chance, with what their rivals and neighbours say of them."""
    is_kept = chances > _HOPELESS
    boxes, features, chances = boxes[is_kept], features[is_kept], chances[is_kept]
    s0, s1, t0, t1 = boxes.T
    n, m = grid.shape
    rows, columns = members(s0, s1), members(t0, t1)
    found: list[Any] = [chances, np.log(chances / (1.001 - chances))]

    for own, copy in ((rows, grid.window.source.copy), (columns, grid.window.target.copy)):
        claims, best = np.zeros((2, len(copy)), np.float32)
        is_first = np.diff(own, prepend=-1) > 0
        np.add.at(claims, own, chances[:, None] * is_first)
        np.maximum.at(best, own, chances[:, None])
        best[copy >= 0] = 1
        beside = np.append(best, 1)
        found += [chances / claims[own].max(1), best[own].max(1) - chances, best.mean()]
        found += [beside[own[:, 0] - 1], beside[own[:, -1] + 1]]

    # The best box that ends at each corner of the grid, and the best that starts there.
    ending, starting = np.zeros((2, n + 1, m + 1), np.float32)
    ending[1:, 1:] = starting[:-1, :-1] = grid.copies
    np.maximum.at(ending, (s1, t1), chances)
    np.maximum.at(starting, (s0, t0), chances)
    gains = starting[:-1, :-1].copy()
    ending[0, 0] = starting[n, m] = 1
    for corners, i, j, way in ((ending, s0, t0, -1), (starting, s1, t1, 1)):
        near = [
            corners[(i + way * down).clip(0, n), (j + way * across).clip(0, m)]
            for down, across in np.ndindex(4, 4)
        ]
        found += [near[0], near[1], near[4], np.max(near, axis=0)]
    found.append(ending[s0, t0] * starting[s1, t1])

    before, after = order_gains(gains)
    regret = before[-1, -1] - before[s0, t0] - chances - after[s1, t1]
    found += [np.tanh(regret), np.tanh(regret / 4), before[-1, -1] / min(n, m)]
    return boxes, np.column_stack([features, *np.broadcast_arrays(*found)]).astype(np.float32)
