"""Words in a script that the shipped encoder lacks, which it would all take for the same word."""

import zlib

import numpy as np

from aligncombo.sdk import Checkpoint, Floats32, Pair
from aligncombo_neural.pieces import Pieces

_MARKS = 4
"""The first ids, which are no pieces of words."""
_UNLIKELY = -8.0


class StandInPieces(Pieces):
    """Such a word is read as a made-up one, the same each time, so that its copies find it."""

    def __init__(self, files: Checkpoint) -> None:
        super().__init__(files)
        self._files = files

    def _split(self, word: str) -> list[int]:
        if not self._files.unreadable(word):
            return super()._split(word)
        count = self._files.config["vocab_size"] - _MARKS
        return [_MARKS + part % count for part in divmod(zlib.crc32(word.encode()), count)]


def keep_apart(logits: Floats32, pair: Pair, files: Checkpoint) -> None:
    """A made-up word says nothing of meaning, so it may be linked only to its own copies."""
    source, target = pair.source.words, pair.target.words
    if not files.unreadable(" ".join(source + target)):
        return
    for grid, words, others in ((logits, source, target), (logits.swapaxes(0, 1), target, source)):
        for k, word in enumerate(words):
            if files.unreadable(word):
                different = [place for place, other in enumerate(others) if other != word]
                grid[k, different] = np.minimum(grid[k, different], _UNLIKELY)
