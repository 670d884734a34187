"""The kernels that search a `PhraseIndex`."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Ints, Ints32
from aligncombo.core.keys import AFTER, BEFORE, SHIFT, keys_of
from aligncombo.runtime.kernels import kernel

VERSION = 1
"""Of the keys and the directory, which are kept in the cache."""
STEPS = 16.0
"""A score is kept as one byte: its negative logarithm, in sixteenths."""
_SCORES = np.append(np.exp(-np.arange(255) / STEPS), 0.0)
_REACH = 150
"""How far from its expected place a partner is sought, which only long sentences notice."""
_BUCKETS = 4096
_HIGH_BITS = 17
_UNKNOWN = -2
Directory = tuple[Ints, Ints32]
"""Rows of a key and its code, and where those with the same high bits begin.

A code is twice the phrase's id, or twice -1; plus one if the phrase opens a longer one.
"""


def directory_of(phrases: list[str], openings: list[str]) -> Directory:
    keys = keys_of(phrases + openings)
    order = keys.argsort()
    keys, firsts = np.unique(keys[order], return_index=True)
    ids = np.maximum.reduceat(np.where(order < len(phrases), order, -1), firsts)
    codes = 2 * ids + np.maximum.reduceat(order >= len(phrases), firsts)
    sizes = np.bincount((keys >> 64 - _HIGH_BITS) + (1 << _HIGH_BITS - 1), None, 1 << _HIGH_BITS)
    return np.column_stack([keys, codes]), np.append(0, sizes.cumsum()).astype(np.int32)


@kernel
def _code(rows: Ints, firsts: Ints32, key: int) -> int:
    bucket = (key >> 64 - _HIGH_BITS) + (1 << _HIGH_BITS - 1)
    for k in range(firsts[bucket], firsts[bucket + 1]):
        if rows[k, 0] == key:
            return rows[k, 1]
    return _UNKNOWN


@kernel(starts_plain=True)
def ids_of(keys: Ints, rows: Ints, firsts: Ints32) -> Ints:
    """-1 for a key that is no phrase's."""
    ids = np.empty(len(keys), np.int64)
    for k in range(len(keys)):
        ids[k] = _code(rows, firsts, keys[k]) >> 1
    return ids


@kernel(starts_plain=True)
def known_spans(marks: Ints, sentences: Ints, rows: Ints, firsts: Ints32) -> Ints:
    """A row for each known phrase of the sentences, in order: its id, start and end."""
    found = []
    for sentence in range(len(sentences) - 1):
        for start in range(sentences[sentence], sentences[sentence + 1]):
            for last in range(start, sentences[sentence + 1]):
                key = (marks[last, AFTER] - marks[start, BEFORE]) * marks[start, SHIFT]
                code = _code(rows, firsts, key)
                if code >= 0:
                    found.append((code >> 1, start, last + 1))
                if not code & 1:
                    break
    spans = np.empty((len(found), 3), np.int64)
    for k in range(len(found)):
        spans[k, 0], spans[k, 1], spans[k, 2] = found[k]
    return spans


@kernel
def _find(starts: Ints32, partners: Ints32, a: int, b: int) -> int:
    low, stop, wanted = starts[min(a, b)], starts[min(a, b) + 1], max(a, b)
    high = stop
    while low < high:
        middle = (low + high) >> 1
        if partners[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < stop and partners[low] == wanted else -1


@kernel(starts_plain=True)
def score(ids: Ints, starts: Ints32, partners: Ints32, codes: NDArray[np.uint8]) -> Floats:
    scores = np.zeros((len(ids) // 2, 2))
    for k in range(len(scores)):
        a, b = ids[2 * k], ids[2 * k + 1]
        row = _find(starts, partners, a, b) if min(a, b) >= 0 else -1
        for way in range(2 if row >= 0 else 0):
            scores[k, way] = _SCORES[codes[row, way ^ (a > b)]]
    return scores


@kernel(starts_plain=True)
def match(
    spans: Ints,
    sentences: Ints,
    starts: Ints32,
    partners: Ints32,
    codes: NDArray[np.uint8],
) -> tuple[Ints, Floats, Ints]:
    """The boxes and scores of all pairs, and where each pair's begin.

    Sentence k starts at the word `sentences[k]`. Each phrase's partners are sought among the other
    side's spans, which are chained by their ids' last bits.
    """
    bounds = np.searchsorted(spans[:, 1], sentences)
    found, firsts = [], np.zeros(len(bounds) // 2 + 1, np.int64)
    newest, older = np.full(_BUCKETS, -1), np.full(len(spans), -1)
    for pair in range(len(firsts) - 1):
        a, b, end = sentences[2 * pair], sentences[2 * pair + 1], sentences[2 * pair + 2]
        ratio = (end - b) / max(1, b - a)
        for own, other in ((2 * pair, 2 * pair + 1), (2 * pair + 1, 2 * pair)):
            for k in range(bounds[other], bounds[other + 1]):
                older[k], newest[spans[k, 0] % _BUCKETS] = newest[spans[k, 0] % _BUCKETS], k
            for here in range(bounds[own], bounds[own + 1]):
                for row in range(starts[spans[here, 0]], starts[spans[here, 0] + 1]):
                    there = newest[partners[row] & _BUCKETS - 1]
                    while there >= 0:
                        i, j = min(here, there), max(here, there)
                        distance = abs((spans[i, 1] - a) * ratio - (spans[j, 1] - b))
                        if spans[there, 0] == partners[row] and distance <= _REACH:
                            found.append((i, j, row))
                        there = older[there]
            for k in range(bounds[other], bounds[other + 1]):
                newest[spans[k, 0] % _BUCKETS] = -1
        firsts[pair + 1] = len(found)
    boxes, scores = np.empty((len(found), 4), np.int64), np.empty((len(found), 2))
    order = np.argsort(np.array([i << 32 | j for i, j, _ in found]))
    for pair in range(len(firsts) - 1):
        a, b = sentences[2 * pair], sentences[2 * pair + 1]
        for k in range(firsts[pair], firsts[pair + 1]):
            i, j, row = found[order[k]]
            boxes[k, 0], boxes[k, 1] = spans[i, 1] - a, spans[i, 2] - a
            boxes[k, 2], boxes[k, 3] = spans[j, 1] - b, spans[j, 2] - b
            turned = int(spans[i, 0] > spans[j, 0])
            scores[k, 0] = _SCORES[codes[row, turned]]
            scores[k, 1] = _SCORES[codes[row, 1 - turned]]
    return boxes, scores, firsts
