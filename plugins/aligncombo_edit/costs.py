"""What each edit costs, and from that the edits of a pair."""

from typing import NamedTuple

import numpy as np

from aligncombo.sdk import Floats, Ints, kernel
from aligncombo_edit.kernels import (
    NO_PHRASE,
    PHRASE_ROW,
    SOURCE_END,
    SOURCE_START,
    TARGET_START,
    align,
)

WORD_ID, STEM_ID, CLASS = range(3)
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
GAP, FUNCTION_GAP, SUBSTITUTION, FUNCTION_SUBSTITUTION, MIXED_SUBSTITUTION = range(5)
STEM, SYNONYM, PHRASE, RARITY, LENGTH, SHIFT = range(5, 11)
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
            a, b = source[i, CLASS], target[j, CLASS]
            if source[i, WORD_ID] == target[j, WORD_ID]:
                cost[i, j], score[i, j] = 0.0, 1.0
            elif source[i, STEM_ID] == target[j, STEM_ID]:
                cost[i, j], score[i, j] = costs[STEM], 0.9
            elif a == b:
                cost[i, j] = costs[SUBSTITUTION if a == CONTENT else FUNCTION_SUBSTITUTION]
                score[i, j] = 0.2
            else:
                cost[i, j] = _NEVER if max(a, b) == PUNCTUATION else costs[MIXED_SUBSTITUTION]
                score[i, j] = 0.1
    return cost, score


@kernel(starts_plain=True)
def best_edits(
    source: Ints,
    target: Ints,
    synonyms: Ints,
    phrases: Ints,
    probabilities: Floats,
    costs: Floats,
    shifts: bool,
) -> tuple[Ints, Floats]:
    """The span pairs that the cheapest edits link, in the target's order, and a score for each."""
    cost, score = _word_costs(source, target, costs)
    boxes = np.concatenate((synonyms, phrases))
    prices, scores = np.empty(len(boxes)), np.empty(len(boxes))
    longer = np.zeros(len(boxes), np.bool_)
    for k in range(len(boxes)):
        i, i_end, j, j_end = boxes[k]
        extra = (i_end - i - 1) + (j_end - j - 1)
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
    kept = kept[np.argsort(boxes[kept, SOURCE_END], kind="mergesort")]
    by_end = np.searchsorted(boxes[kept, SOURCE_END], np.arange(1, len(source) + 2))
    deleting = np.where(source[:, CLASS] == CONTENT, costs[GAP], costs[FUNCTION_GAP])
    inserting = np.where(target[:, CLASS] == CONTENT, costs[GAP], costs[FUNCTION_GAP])
    problem = cost, deleting, inserting, boxes[kept], prices[kept], by_end
    edits, _distance = align(problem, score > 0.5, costs[SHIFT] if shifts else -1.0)
    sure = np.empty(len(edits))
    for k in range(len(edits)):
        i, _, j, _, phrase = edits[k]
        sure[k] = score[i, j] if phrase == NO_PHRASE else scores[kept[phrase]]
    return edits[:, :PHRASE_ROW].copy(), sure


@kernel(starts_plain=True)
def with_stretches(boxes: Ints, scores: Floats, n: int, m: int) -> tuple[Ints, Floats]:
    """The edits, and what lies between two matches on both sides as one more phrase pair."""
    more = np.empty((len(boxes) + 1, 4), np.int64)
    size = i = j = 0
    for k in range(len(boxes) + 1):
        if k == len(boxes) or scores[k] >= 0.9:
            s0, t0 = (n, m) if k == len(boxes) else (boxes[k, SOURCE_START], boxes[k, TARGET_START])
            if 0 < s0 - i <= MAX_STRETCH and 0 < t0 - j <= MAX_STRETCH:
                more[size] = i, s0, j, t0
                size += 1
            i, j = s0 + 1, t0 + 1
    return np.concatenate((boxes, more[:size])), np.concatenate((scores, np.full(size, 0.05)))
