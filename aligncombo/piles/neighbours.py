"""The nearest neighbours of each text of a pile."""

from collections.abc import Iterator

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.runtime.batches import Progress, silently

MOST_EXACT = 25_000
"""With more texts, an index is quicker than comparing all with all."""
_BLOCK, _SCALE = 500, 2048
_CELL, _PROBES, _ROUNDS = 200, 48, 3
"""The index has cells of about so many texts. Each text searches its nearest cells."""


def nearest(vectors: Floats32, count: int, progress: Progress = silently) -> Ints:
    """Texts × at most `count` others, in no order. The vectors have length 1."""
    count = min(count, len(vectors) - 1)
    # Products of small whole numbers are exact, so the number of threads cannot change them.
    whole = np.rint(vectors * _SCALE)
    if len(whole) > MOST_EXACT:
        return _indexed(whole, count, progress)
    search = _closest(whole, whole, count, others_only=True)
    return np.array(list(progress(search, "Searching", len(whole), "texts")), np.int64)


def _closest(
    texts: Floats32, among: Floats32, count: int, others_only: bool = False
) -> Iterator[Ints]:
    for start in range(0, len(texts), _BLOCK):
        distances = -texts[start : start + _BLOCK] @ among.T
        if others_only:
            np.fill_diagonal(distances[:, start:], np.inf)
        yield from np.argpartition(distances, count - 1)[:, :count].copy()


def _cells(whole: Floats32) -> tuple[Floats32, Ints]:
    """Spherical k-means: the centres, and each text's own."""
    centres = whole[::_CELL].copy()
    for _ in range(_ROUNDS):
        np.add.at(centres, np.concatenate(list(_closest(whole, centres, 1))), whole)
        centres = np.rint(_SCALE * centres / np.linalg.norm(centres, axis=1, keepdims=True).clip(1))
    return centres, np.concatenate(list(_closest(whole, centres, 1)))


def _indexed(whole: Floats32, count: int, progress: Progress) -> Ints:
    """An inverted file (Sivic & Zisserman 2003). A text with too few neighbours has the next."""
    centres, homes = _cells(whole)
    probes = np.array(list(_closest(whole, centres, min(_PROBES, len(centres)))))
    visits = probes.argsort(axis=None, kind="stable")
    bounds = probes.flat[visits].searchsorted(np.arange(len(centres) + 1))
    found = (np.arange(len(whole))[:, None] + np.arange(1, count + 1)) % len(whole)
    least = np.full(found.shape, np.finfo(np.float32).max)
    for cell in progress(range(len(centres)), "Searching", len(centres), "cells"):
        members = np.flatnonzero(homes == cell)
        visitors = visits[bounds[cell] : bounds[cell + 1]] // probes.shape[1]
        for start in range(0, len(visitors), _BLOCK):
            texts = visitors[start : start + _BLOCK]
            distances = -whole[texts] @ whole[members].T
            distances[texts[:, None] == members] = np.inf
            names = np.hstack([found[texts], np.broadcast_to(members, distances.shape)])
            distances = np.hstack([least[texts], distances])
            kept = np.arange(len(texts))[:, None], distances.argpartition(count - 1)[:, :count]
            found[texts], least[texts] = names[kept], distances[kept]
    return found
