"""What each edit costs, and from that the edits of a pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Floats, Ints, kernel
from aligncombo_edit.kernels import align

CONTENT, FUNCTION, PUNCTUATION = range(3)
COSTS = (
    "gap",
    "function_gap",
    "substitution",
    "function_substitution",
    "mixed_substitution",
    "stem",
    "synonym",
    "phrase",
    "phrase_rarity",
    "phrase_length",
    "shift",
)
GAP, SMALL_GAP, SWAP, SMALL_SWAP, MIXED_SWAP, STEM, SYNONYM, PHRASE, RARITY, LENGTH, SHIFT = range(
    11
)
MAX_STRETCH = 4
_NEVER = 1e6


class Evidence(NamedTuple):
    """What is known of a pair, whatever the costs. A word's row is its id, stem id and class."""

    source: Ints
    target: Ints
    synonyms: Ints
    phrases: Ints
    probabilities: Floats


@kernel
def _word_costs(source: Ints, target: Ints, costs: Floats) -> tuple[Floats, Floats]:
    """The cost of linking each two words, and how sure that kind of link is."""
    cost, score = np.empty((len(source), len(target))), np.empty((len(source), len(target)))
    for i in range(len(source)):
        for j in range(len(target)):
            a, b = source[i, 2], target[j, 2]
            if source[i, 0] == target[j, 0]:
                cost[i, j], score[i, j] = 0.0, 1.0
            elif source[i, 1] == target[j, 1]:
                cost[i, j], score[i, j] = costs[STEM], 0.9
            elif a == b:
                cost[i, j], score[i, j] = costs[SWAP if a == CONTENT else SMALL_SWAP], 0.2
            else:
                cost[i, j] = _NEVER if max(a, b) == PUNCTUATION else costs[MIXED_SWAP]
                score[i, j] = 0.1
    return cost, score


@kernel
def best_edits(
    source: Ints,
    target: Ints,
    synonyms: Ints,
    phrases: Ints,
    probabilities: Floats,
    costs: Floats,
    shifts: bool,
) -> tuple[Ints, NDArray[np.float64]]:
    """The span pairs that the cheapest edits link, in the target's order, and a score for each."""
    cost, score = _word_costs(source, target, costs)
    boxes = np.concatenate((synonyms, phrases))
    prices, scores = np.empty(len(boxes)), np.empty(len(boxes))
    longer = np.zeros(len(boxes), np.bool_)
    for k in range(len(boxes)):
        i, j = boxes[k, 0], boxes[k, 2]
        extra = boxes[k, 1] - i + boxes[k, 3] - j - 2
        prices[k], scores[k] = costs[SYNONYM], 0.8
        if k >= len(synonyms):
            there, back = probabilities[k - len(synonyms)]
            rarity = min(1.0, -np.log(max(there, 1e-4) * max(back, 1e-4)) / 18)
            prices[k], scores[k] = costs[PHRASE] + costs[RARITY] * rarity, 0.75 - 0.45 * rarity
        prices[k] += costs[LENGTH] * extra
        longer[k] = extra > 0
        if not extra:
            cost[i, j], score[i, j] = min(cost[i, j], prices[k]), max(score[i, j], scores[k])
    kept = np.flatnonzero(longer)
    kept = kept[np.argsort(boxes[kept, 1], kind="mergesort")]
    by_end = np.searchsorted(boxes[kept, 1], np.arange(1, len(source) + 2))
    deleting = np.where(source[:, 2] == CONTENT, costs[GAP], costs[SMALL_GAP])
    inserting = np.where(target[:, 2] == CONTENT, costs[GAP], costs[SMALL_GAP])
    problem = cost, deleting, inserting, boxes[kept], prices[kept], by_end
    edits, _ = align(problem, score > 0.5, costs[SHIFT] if shifts else -1.0)
    sure = np.empty(len(edits))
    for k in range(len(edits)):
        sure[k] = score[edits[k, 0], edits[k, 2]] if edits[k, 4] < 0 else scores[kept[edits[k, 4]]]
    return edits[:, :4].copy(), sure


@kernel
def with_stretches(boxes: Ints, scores: Floats, n: int, m: int) -> tuple[Ints, Floats]:
    """The edits, and what lies between two matches on both sides as one more phrase pair."""
    more, size, i, j = np.empty((len(boxes) + 1, 4), np.int64), 0, 0, 0
    for k in range(len(boxes) + 1):
        if k == len(boxes) or scores[k] >= 0.9:
            s0, t0 = (n, m) if k == len(boxes) else (boxes[k, 0], boxes[k, 2])
            if 0 < s0 - i <= MAX_STRETCH and 0 < t0 - j <= MAX_STRETCH:
                more[size, 0], more[size, 1], more[size, 2], more[size, 3] = i, s0, j, t0
                size += 1
            i, j = s0 + 1, t0 + 1
    return np.concatenate((boxes, more[:size])), np.concatenate((scores, np.full(size, 0.05)))
