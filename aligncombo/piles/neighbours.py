"""The nearest neighbours of each text of a pile."""

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.runtime.batches import Progress, silently

_BLOCK = 1000


def nearest(vectors: Floats32, count: int, progress: Progress = silently) -> Ints:
    """Texts × at most `count` others, the nearest by cosine first. The index may miss a few."""
    from usearch.index import Index

    index = Index(
        ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_add=64, expansion_search=48
    )
    blocks = [_in_bytes(vectors[k : k + _BLOCK]) for k in range(0, len(vectors), _BLOCK)]
    # With several threads, the graph would depend on their timing.
    for block in progress(blocks, "Indexing", len(blocks), "blocks"):
        index.add(np.arange(len(block)) + len(index), block, threads=1)
    neighbours = np.empty((len(vectors), min(count, len(vectors) - 1)), np.int64)
    rows = (row for block in blocks for row in block)
    for text, row in enumerate(progress(rows, "Searching", len(vectors), "texts")):
        found = index.search(row, count + 1, threads=1).keys
        neighbours[text] = np.resize(found[found != text], neighbours.shape[1])
    return neighbours


def _in_bytes(vectors: Floats32) -> Floats32:
    largest = np.abs(vectors).max(1, keepdims=True).clip(1e-9)
    return np.rint(127 * vectors / largest).astype(np.int8)
