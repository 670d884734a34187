"""The nine string measures of section 3.4.2, over tokens."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz.distance import JaroWinkler, Levenshtein

Floats = NDArray[np.float64]
MEASURES = (
    "levenshtein",
    "jaro_winkler",
    "manhattan",
    "euclidean",
    "cosine",
    "trigrams",
    "matching",
    "dice",
    "jaccard",
)


def compare(first: Sequence[str], second: Sequence[str]) -> Floats:
    """The measures as the thesis defines them, four of which are distances."""
    return _measures(first, second, len(first))[0][0]


def best_window(first: Sequence[str], second: Sequence[str]) -> Floats:
    """The shorter against the part of the longer that is most like it; and then their mean.

    Here each measure is a similarity from 0 to 1, or a mean would have no sense.
    """
    short, long = sorted((first, second), key=len)
    values, bounds = _measures(long, short, len(short))
    shares = values / bounds.clip(1e-9)
    distances = [0, 2, 3, 5]
    shares[:, distances] = 1 - shares[:, distances]
    best = shares[shares.mean(1).argmax()]
    return np.append(best, best.mean())


def _measures(long: Sequence[str], short: Sequence[str], size: int) -> tuple[Floats, Floats]:
    """A row for each window of `long`: the measures, and the greatest that each could be."""
    ids: dict[str, int] = {}
    ours, theirs = ([ids.setdefault(word, len(ids)) for word in s] for s in (long, short))
    windows = [ours[k : k + size] for k in range(len(ours) - size + 1)]
    x, y = _counts([[word] for word in long], [[word] for word in short], size)
    a, b = _counts(list(map(_trigrams, long)), list(map(_trigrams, short)), size)
    shared, own, other = (x > 0) @ (y > 0).astype(int), (x > 0).sum(1), (y > 0).sum()
    rows: tuple[tuple[ArrayLike, ArrayLike], ...] = (
        ([Levenshtein.distance(window, theirs) for window in windows], max(size, len(short))),
        ([JaroWinkler.similarity(window, theirs) for window in windows], 1),
        (np.abs(x - y).sum(1), size + len(short)),
        (np.sqrt(((x - y) ** 2).sum(1)), np.sqrt((x * x).sum(1) + y @ y)),
        (shared / np.sqrt(np.maximum(1, own * other)), 1),
        (np.abs(a - b).sum(1), a.sum(1) + b.sum()),
        (shared, other),
        (2 * shared / np.maximum(1, own + other), 1),
        (shared / np.maximum(1, own + other - shared), 1),
    )
    values, bounds = np.empty((2, len(windows), len(rows)))
    for k, row in enumerate(rows):
        values[:, k], bounds[:, k] = row
    return values, bounds


@lru_cache(maxsize=1 << 14)
def _trigrams(word: str) -> list[str]:
    padded = f" {word[:30]} "
    return [padded[k : k + 3] for k in range(len(padded) - 2)]


def _counts(
    long: list[list[str]], short: list[list[str]], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Given each token's items: their counts in each window of `long`, and in `short`."""
    ids: dict[str, int] = {}
    cells = [(k, ids.setdefault(i, len(ids))) for k, own in enumerate(long, 1) for i in own]
    others = [ids.setdefault(item, len(ids)) for own in short for item in own]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    wanted = np.bincount(np.array(others, int), minlength=len(ids)).astype(np.int32)
    if size == len(long):
        return np.bincount(columns, minlength=len(ids)).astype(np.int32)[None], wanted
    sums = np.zeros((len(long) + 1, len(ids)), np.int32)
    np.add.at(sums, (rows, columns), 1)
    sums = sums.cumsum(0, np.int32)
    return sums[size:] - sums[: len(sums) - size], wanted
