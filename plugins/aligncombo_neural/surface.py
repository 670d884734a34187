"""What spelling, position and the lexicons say about each cell of the word grid."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from aligncombo.sdk import Floats, Floats32, Ints, Pair, kernel, lexicon

SPELLING, CHANNELS = 6, 12
"""The lexicons' channels come after those of spelling. The last one is 1, and 0 on padding."""
_LEXICONS = {"paraphrases": (6, 7), "synonyms": (8, 9), "derivations": (10, 10)}
"""Each one's channel for two words, and for longer phrases."""
_ALL = slice(None)


def lexicon_matches(pairs: Sequence[Pair], lang: str) -> None:
    for kind in _LEXICONS:
        lexicon(kind, lang).matches_batch(pairs)


def surface(pair: Pair, lang: str, rows: slice = _ALL, columns: slice = _ALL) -> Floats32:
    """Channels × source × target. Exchanging the sides transposes each channel."""
    source, target = (
        [w[:40] for w in s] for s in (pair.source.words[rows], pair.target.words[columns])
    )
    grid = np.zeros((CHANNELS, len(source), len(target)), np.float32)
    grid[0] = cdist(source, target, scorer=Indel.normalized_similarity)
    lengths = (np.fromiter(map(len, words), np.int64) for words in (source, target))
    _spell(grid, cdist(source, target, scorer=Prefix.similarity, dtype=np.int64), *lengths)
    for kind, channels in _LEXICONS.items():
        matches = lexicon(kind, lang).matches(pair)
        _paint(grid, *matches, rows.start or 0, columns.start or 0, *channels)
    grid[-1] = 1
    return grid


@kernel(starts_plain=True)
def _spell(grid: Floats32, prefixes: Ints, source: Ints, target: Ints) -> None:
    """Fill the channels of spelling and place, from the first one and the words' lengths."""
    n, m = prefixes.shape
    in_row, in_column = np.zeros(n), np.zeros(m)
    for i in range(n):
        for j in range(m):
            same = 1.0 * (grid[0, i, j] == 1)
            in_row[i], in_column[j], grid[1, i, j] = in_row[i] + same, in_column[j] + same, same
    for i in range(n):
        for j in range(m):
            longer = max(source[i], target[j])
            grid[2, i, j] = 1 - (longer - prefixes[i, j]) / max(longer, 1)
            grid[3, i, j] = prefixes[i, j] >= 4
            grid[4, i, j] = grid[1, i, j] * (in_row[i] == in_column[j] == 1)
            grid[5, i, j] = abs((i + 0.5) / n - (j + 0.5) / m)


@kernel(starts_plain=True)
def _paint(
    grid: Floats32, boxes: Ints, scores: Floats, top: int, left: int, words: int, phrases: int
) -> None:
    """Raise each box's cells to its strength, in the channel for words or for phrases."""
    for k in range(len(boxes)):
        s0, s1, t0, t1 = boxes[k, 0], boxes[k, 1], boxes[k, 2], boxes[k, 3]
        channel = words if s1 - s0 == t1 - t0 == 1 else phrases
        there, back = np.log10(max(scores[k, 0], 1e-5)), np.log10(max(scores[k, 1], 1e-5))
        for i in range(max(0, s0 - top), min(s1 - top, grid.shape[1])):
            for j in range(max(0, t0 - left), min(t1 - left, grid.shape[2])):
                grid[channel, i, j] = max(grid[channel, i, j], 1 + (there + back) / 10)
