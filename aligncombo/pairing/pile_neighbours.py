"""The nearest neighbours of each text of a pile."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats32, Ints

Progress = Callable[[Iterable[Any], str, int, str], Iterable[Any]]
"""Takes items, what is being done, their number and their unit, and gives the items back."""

MOST_EXACT = 25_000
"""With more texts, an index is quicker than comparing all with all."""
_BLOCK = 500
_EFFORT = 32
"""A third of the time of usearch's default, which misses fewer of the far neighbours."""


def silently(items: Iterable[Any], doing: str, total: int, unit: str) -> Iterable[Any]:
    return items


def nearest(vectors: Floats32, count: int, progress: Progress = silently) -> Ints:
    """Texts × at most `count` others, in no order. The vectors have length 1."""
    count = min(count, len(vectors) - 1)
    search = (
        _exact(vectors, count) if len(vectors) <= MOST_EXACT else indexed(vectors, count, progress)
    )
    return np.array(list(progress(search, "Searching", len(vectors), "texts")), np.int64)


def _exact(vectors: Floats32, count: int) -> Iterator[Ints]:
    # Products of small whole numbers are exact, so the number of threads cannot change them.
    whole = np.rint(vectors * 2048)
    for start in range(0, len(whole), _BLOCK):
        distances = -whole[start : start + _BLOCK] @ whole.T
        np.fill_diagonal(distances[:, start:], np.inf)
        yield from np.argpartition(distances, count - 1)[:, :count].copy()


def indexed(vectors: Floats32, count: int, progress: Progress = silently) -> Iterator[Ints]:
    from usearch.index import Index

    index = Index(
        ndim=vectors.shape[1],
        metric="cos",
        dtype="i8",
        expansion_add=_EFFORT,
        expansion_search=_EFFORT,
    )
    starts = range(0, len(vectors), _BLOCK)
    # With one thread, the graph is the same in every run.
    for start in progress(starts, "Indexing", len(starts), "blocks"):
        block = vectors[start : start + _BLOCK]
        index.add(np.arange(start, start + len(block)), block, threads=1)
    for text, vector in enumerate(vectors):
        keys = index.search(vector, count + 1, threads=1).keys.astype(np.int64)
        yield np.resize(keys[keys != text], count)
