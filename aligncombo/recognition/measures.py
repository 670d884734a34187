"""The nine string measures of section 3.4.2, over tokens."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from rapidfuzz.distance import JaroWinkler, Levenshtein

from aligncombo.core.arrays import Floats, Ints
from aligncombo.runtime.kernels import kernel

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
LEVENSHTEIN, JARO_WINKLER, MANHATTAN, EUCLIDEAN, COSINE = range(5)
TRIGRAMS, MATCHING, DICE, JACCARD = range(5, 9)
VALUES, BOUNDS = range(2)


def compare(first: Sequence[str], second: Sequence[str]) -> Floats:
    """The measures as the thesis defines them, four of which are distances."""
    return _measures(first, second, len(first))[VALUES, 0]


def best_window(first: Sequence[str], second: Sequence[str]) -> Floats:
    """The shorter against the part of the longer that is most like it; and then their mean.

    Here each measure is a similarity from 0 to 1, or a mean would have no sense.
    """
    short, long = sorted((first, second), key=len)
    values, bounds = _measures(long, short, len(short))
    shares = values / bounds.clip(1e-9)
    distances = [LEVENSHTEIN, MANHATTAN, EUCLIDEAN, TRIGRAMS]
    shares[:, distances] = 1 - shares[:, distances]
    best = shares[shares.mean(1).argmax()]
    return np.append(best, best.mean())


def _measures(long: Sequence[str], short: Sequence[str], size: int) -> Floats:
    """A row for each window of `long`: the measures; and the greatest that each could be."""
    words = _numbered([*long, *short])
    found: Floats = _counted(words, np.arange(len(long) + 1), size)
    trigrams = [*map(_trigrams, long), *map(_trigrams, short)]
    ends = np.array([0, *accumulate(map(len, trigrams[: len(long)]))])
    found[:, :, TRIGRAMS] = _counted(_numbered(list(chain(*trigrams))), ends, size)[:, :, MANHATTAN]
    ours, theirs = words[: len(long)].tolist(), words[len(long) :].tolist()
    windows = [ours[k : k + size] for k in range(len(long) - size + 1)]
    found[VALUES, :, LEVENSHTEIN] = [Levenshtein.distance(window, theirs) for window in windows]
    found[VALUES, :, JARO_WINKLER] = [JaroWinkler.similarity(window, theirs) for window in windows]
    found[BOUNDS, :, LEVENSHTEIN] = max(size, len(short))
    return found


@lru_cache(maxsize=1 << 14)
def _trigrams(word: str) -> list[str]:
    padded = f" {word[:30]} "
    return [padded[k : k + 3] for k in range(len(padded) - 2)]


def _numbered(items: list[str]) -> Ints:
    places = dict(zip(items, range(len(items)), strict=True))
    return np.fromiter(map(places.__getitem__, items), np.int64, len(items))


@kernel(starts_plain=True)
def _counted(items: Ints, ends: Ints, size: int) -> Floats:
    """Fills the columns of the measures that only count items.

    Token `k` of the long side has the items from `ends[k]`; the short side's follow the last.
    """
    found = np.ones((2, len(ends) - size, len(MEASURES)))
    wanted = np.zeros(len(items), np.int64)
    for item in items[ends[-1] :]:
        wanted[item] += 1
    for k in range(len(ends) - size):
        counts = np.zeros(len(items), np.int64)
        for item in items[ends[k] : ends[k + size]]:
            counts[item] += 1
        gaps = total = squared_gaps = squares = shared = own = other = 0
        for item in range(len(items)):
            x, y = counts[item], wanted[item]
            gaps, total = gaps + abs(x - y), total + x + y
            squared_gaps, squares = squared_gaps + (x - y) ** 2, squares + x * x + y * y
            shared, own, other = shared + (x * y > 0), own + (x > 0), other + (y > 0)
        values, bounds = found[VALUES, k], found[BOUNDS, k]
        values[MANHATTAN], bounds[MANHATTAN] = gaps, total
        values[EUCLIDEAN], bounds[EUCLIDEAN] = np.sqrt(squared_gaps), np.sqrt(squares)
        values[COSINE] = shared / np.sqrt(max(1, own * other))
        values[MATCHING], bounds[MATCHING] = shared, other
        values[DICE] = 2 * shared / max(1, own + other)
        values[JACCARD] = shared / max(1, own + other - shared)
    return found
