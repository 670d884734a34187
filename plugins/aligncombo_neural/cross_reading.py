"""Runs `cross`'s encoder and head. A long pair goes through in windows."""

import numpy as np

from aligncombo.sdk import Checkpoint, Deberta, Floats32, Pair
from aligncombo_neural.heads import ABSENT, Heads, windows
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.state import State
from aligncombo_neural.surface import surface

WHOLE_WORDS = 100


class CrossReader:
    def __init__(self, files: Checkpoint, state: State, lang: str, both_ways: bool) -> None:
        self._encoder = Deberta(files, state.adapters, state.shape.taps)
        self._heads, self._pieces, self._taps = Heads(state), Pieces(files), len(state.shape.taps)
        self._table = files.weights["embeddings.word_embeddings.weight"]
        self._lang, self._both_ways = lang, both_ways

    def __call__(self, pair: Pair) -> Floats32:
        """Source × target × the logits of a link, of an atom's start and of an atom's end."""
        source, target = pair.source.words, pair.target.words
        if max(len(source), len(target)) <= WHOLE_WORDS:
            return self._window(pair, slice(None), slice(None))
        logits = np.full((len(source), len(target), 3), ABSENT, np.float32)
        for core, rows, columns in windows(self._alone(source), self._alone(target)):
            found = self._window(pair, rows, columns)
            logits[core, columns] = found[core.start - rows.start : core.stop - rows.start]
        return logits

    def _alone(self, words: tuple[str, ...]) -> Floats32:
        """Each word's vector out of context, which is enough to line the windows up."""
        return np.array([self._table[self._pieces.of_word(word)].mean(0) for word in words])

    def _window(self, pair: Pair, rows: slice, columns: slice) -> Floats32:
        source, target = pair.source.words[rows], pair.target.words[columns]
        cells = surface(pair, self._lang, rows, columns)
        there = self._logits(source, target, cells)
        if not self._both_ways:
            return there
        back = self._logits(target, source, np.ascontiguousarray(cells.transpose(0, 2, 1)))
        return (there + back.transpose(1, 0, 2)) / 2

    def _logits(self, first: tuple[str, ...], second: tuple[str, ...], cells: Floats32) -> Floats32:
        (ids, sizes), (more, more_sizes) = map(self._pieces.of_sentence, (first, second))
        states = self._encoder(np.array(ids + more[1:]))
        # The three marks count as words of one piece, and are then dropped.
        counts = np.array([1, *sizes, 1, *more_sizes, 1])
        means = np.add.reduceat(states, counts.cumsum() - counts) / counts[:, None].astype("f")
        words = means.reshape(len(counts), self._taps, -1)
        return self._heads.whole(words[1 : len(first) + 1], words[len(first) + 2 : -1], cells)
