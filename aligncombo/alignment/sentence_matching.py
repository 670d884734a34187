"""Which sentences of two passages go together, by their words and their order."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from aligncombo.core.arrays import Floats, Ints
from aligncombo.core.spans import Box
from aligncombo.plugin.batch import Words

_STEPS = ((1, 1), (1, 2), (2, 1), (1, 0), (0, 1))
"""How many sentences of each side a match may take. A sentence may also have no partner."""
_MERGE_COST = 0.2
"""The share of a sentence's weight that it must find on the other side to join its neighbour."""
_MOVED_COSINE, _MOVED_LEAD = 0.6, 0.1
"""A sentence has moved if it is this like one that is out of order, and this far less like all
others."""


def match_sentences(source: Sequence[Words], target: Sequence[Words]) -> list[Box]:
    """Spans of sentences that match, in the source's order."""
    vectors = _vectors([*source, *target])
    ours, theirs = vectors[: len(source)], vectors[len(source) :]
    rows, columns = np.arange(len(source)), np.arange(len(target))
    matches = _in_order(ours, theirs, rows, columns)
    together = {(i, j) for s0, s1, t0, t1 in matches for i in range(s0, s1) for j in range(t0, t1)}
    moved = [match for match in _unmistakable(ours, theirs) if match not in together]
    if moved:
        rows = np.delete(rows, [i for i, _ in moved])
        columns = np.delete(columns, [j for _, j in moved])
        matches = _in_order(ours, theirs, rows, columns)
    return sorted(matches + [(i, i + 1, j, j + 1) for i, j in moved])


def _vectors(sentences: Sequence[Words]) -> Floats:
    """Each sentence's words and pairs of words; the rarer, the heavier."""
    terms = [dict.fromkeys([*words, *pairwise(words)]) for words in sentences]
    counts = Counter(term for own in terms for term in own)
    column_of = {term: column for column, term in enumerate(counts)}
    vectors = np.zeros((len(sentences), len(counts)))
    for row, own in enumerate(terms):
        vectors[row, [column_of[term] for term in own]] = 1
    weights: Floats = np.sqrt(np.log1p(len(sentences) / vectors.sum(0)))
    return vectors * weights


def _unmistakable(ours: Floats, theirs: Floats) -> list[tuple[int, int]]:
    ours, theirs = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (ours, theirs))
    cosines = ours @ theirs.T
    rivals = np.maximum(np.sort(cosines, axis=1)[:, -2, None], np.sort(cosines, axis=0)[-2])
    found = np.argwhere((cosines >= _MOVED_COSINE) & (cosines >= rivals + _MOVED_LEAD))
    return [(i, j) for i, j in found.tolist()]


def _in_order(ours: Floats, theirs: Floats, rows: Ints, columns: Ints) -> list[Box]:
    """Among those rows and columns, the matches in order that share the most weight."""
    ours, theirs = ours[rows], theirs[columns]
    # Whole numbers, so that rounding never decides between copies of a sentence.
    shared = np.rint(1000 * ours @ theirs.T)
    our_costs, their_costs = _merge_costs(ours, rows), _merge_costs(theirs, columns)
    best = np.zeros((len(rows) + 1, len(columns) + 1))
    steps = np.zeros(best.shape, np.int8)
    for i, own in enumerate(shared, 1):
        totals = np.full((len(_STEPS), len(columns) + 1), -np.inf)
        totals[0, 1:] = best[i - 1, :-1] + own
        totals[1, 2:] = best[i - 1, :-2] + own[:-1] + own[1:] - their_costs
        if i > 1:
            totals[2, 1:] = best[i - 2, :-1] + shared[i - 2] + own - our_costs[i - 2]
        totals[3] = best[i - 1]
        totals[4] = best[i] = np.maximum.accumulate(totals.max(0))
        steps[i] = totals.argmax(0)
    matches, i, j = [], len(rows), len(columns)
    while i and j:
        down, across = _STEPS[steps[i, j]]
        i, j = i - down, j - across
        if down and across:
            row, column = int(rows[i]), int(columns[j])
            matches.append((row, row + down, column, column + across))
    return matches


def _merge_costs(vectors: Floats, places: Ints) -> Floats:
    """For each sentence and the next: what they would both claim, and the price of joining."""
    weights = (vectors**2).sum(1)
    overlaps = (vectors[:-1] * vectors[1:]).sum(1)
    costs = overlaps + _MERGE_COST * np.minimum(weights[:-1], weights[1:])
    return np.where(np.diff(places) == 1, np.rint(1000 * costs), np.inf)
