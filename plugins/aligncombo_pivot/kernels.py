"""Chooses each phrase's partner among the table's matches."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Ints, kernel


@kernel
def _occurs(words: Ints, start: int, end: int, other: Ints) -> bool:
    for at in range(len(other) - (end - start) + 1):
        size = 0
        while start + size < end and other[at + size] == words[start + size]:
            size += 1
        if start + size == end:
            return True
    return False


@kernel(starts_plain=True)
def best_partners(
    boxes: Ints,
    probabilities: NDArray[np.float64],
    source: Ints,
    target: Ints,
    threshold: float,
    rivals: bool,
) -> tuple[Ints, NDArray[np.float64]]:
    """The matches that are the best both of their source phrase and of their target phrase, scored.

    With `rivals`, being the best of one of the two is enough.
    A phrase is its own likeliest paraphrase, so one that the other sentence repeats gets none.
    Of equals, the one nearest the same relative place wins.
    """
    votes = np.zeros(len(boxes), np.int64)
    for side in range(2):
        own, other = (source, target) if side == 0 else (target, source)
        longest = (boxes[:, 2 * side + 1] - boxes[:, 2 * side]).max() if len(boxes) else 0
        best = np.full((len(own), longest), -1)
        merits = np.zeros(best.shape)
        for k in range(len(boxes)):
            start, end = boxes[k, 2 * side], boxes[k, 2 * side + 1]
            distance = abs(boxes[k, 0] / len(source) - boxes[k, 2] / len(target))
            # Some tables list a pair one way only.
            chance = probabilities[k, side] or probabilities[k, 1 - side]
            merit = chance * (1 - distance / 1000)
            if chance >= threshold and merit > merits[start, end - start - 1]:
                best[start, end - start - 1], merits[start, end - start - 1] = k, merit
        for k in best.ravel():
            if k >= 0 and not _occurs(own, boxes[k, 2 * side], boxes[k, 2 * side + 1], other):
                votes[k] += 1
    chosen = votes >= (1 if rivals else 2)
    # The score spreads the two probabilities' mean logarithm over 0 to 1.
    return boxes[chosen], 1 + np.log10(np.maximum(probabilities[chosen], 1.1e-5)).sum(1) / 10
