"""What spelling, position and the lexicons say about each cell of the word grid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from aligncombo.sdk import Pair, kernel, lexicon

SPELLING, CHANNELS = 6, 12
"""The lexicons' channels come after those of spelling. The last one is 1, and 0 on padding."""
_LEXICONS = {"paraphrases": (6, 7), "synonyms": (8, 9), "derivations": (10, 10)}
"""Each one's channel for two words, and for longer phrases."""
_ALL = slice(None)


def lexicon_matches(pairs: Sequence[Pair], lang: str) -> None:
    for kind in _LEXICONS:
        lexicon(kind, lang).matches_batch(pairs)


def surface(
    pair: Pair, lang: str, rows: slice = _ALL, columns: slice = _ALL
) -> NDArray[np.float32]:
    """Channels × source × target. Exchanging the sides transposes each channel."""
    source, target = (
        [w[:40] for w in s] for s in (pair.source.words[rows], pair.target.words[columns])
    )
    grid = np.zeros((CHANNELS, len(source), len(target)), np.float32)
    grid[0] = cdist(source, target, scorer=Indel.normalized_similarity)
    grid[1] = same = grid[0] == 1
    prefixes = cdist(source, target, scorer=Prefix.similarity)
    longer = np.maximum.outer(*(np.fromiter(map(len, s), int) for s in (source, target)))
    grid[2], grid[3] = 1 - (longer - prefixes) / np.maximum(longer, 1), prefixes >= 4
    grid[4] = same & (same.sum(0) == 1) & (same.sum(1) == 1)[:, None]
    down, across = ((np.arange(n) + 0.5) / n for n in same.shape)
    grid[5] = np.abs(down[:, None] - across)
    corner = np.array([rows.start or 0] * 2 + [columns.start or 0] * 2)
    for kind, (words, phrases) in _LEXICONS.items():
        boxes, scores = lexicon(kind, lang).matches(pair)
        strengths = 1 + np.log10(np.maximum(scores, 1e-5)).sum(1) / 10
        _paint(grid, boxes - corner, strengths, words, phrases)
    grid[-1] = 1
    return grid


@kernel
def _paint(
    grid: NDArray[np.float32],
    boxes: NDArray[np.int64],
    strengths: NDArray[np.float64],
    words: int,
    phrases: int,
) -> None:
    """Raise each box's cells to its strength, in the channel for words or for phrases."""
    for k in range(len(boxes)):
        s0, s1, t0, t1 = boxes[k, 0], boxes[k, 1], boxes[k, 2], boxes[k, 3]
        channel = words if s1 - s0 == t1 - t0 == 1 else phrases
        for i in range(max(0, s0), min(s1, grid.shape[1])):
            for j in range(max(0, t0), min(t1, grid.shape[2])):
                grid[channel, i, j] = max(grid[channel, i, j], strengths[k])
