"""The nearest neighbours of each text of a pile."""

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.runtime.batches import Progress, silently


def nearest(vectors: Floats32, count: int, progress: Progress = silently) -> Ints:
    """Texts × at most `count` others, the nearest by cosine first. The index may miss a few."""
    # onnxruntime crashes the process if it is loaded after usearch.
    import onnxruntime  # noqa: F401
    from usearch.index import Index

    index = Index(
        ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_add=64, expansion_search=48
    )
    # In bytes, which are quicker to compare. Each row gets the whole range.
    largest = np.abs(vectors).max(1, keepdims=True).clip(1e-9)
    rows = np.rint(vectors * (127 / largest)).astype(np.int8)
    # With several threads, the graph would depend on their timing.
    index.add(np.arange(len(rows)), rows, threads=1)
    neighbours = np.empty((len(rows), min(count, len(rows) - 1)), np.int64)
    for text, row in enumerate(progress(rows, "Searching", len(rows), "texts")):
        found = index.search(row, count + 1, threads=1).keys
        neighbours[text] = np.resize(found[found != text], neighbours.shape[1])
    return neighbours
