"""Runs `cross`'s encoder and head. A long pair goes through in windows."""

from functools import partial

import numpy as np

from aligncombo.sdk import Encoder, Floats32, Pair
from aligncombo_neural.heads import Heads, in_windows
from aligncombo_neural.pieces import Pieces, word_means
from aligncombo_neural.state import State
from aligncombo_neural.surface import surface

WHOLE_WORDS = 100


class CrossReader:
    def __init__(self, files: Encoder, state: State, lang: str, both_ways: bool) -> None:
        self._encoder = state.applied_to(files)
        self._heads, self._pieces, self._taps = Heads(state), Pieces(files), len(state.shape.taps)
        self._lang, self._both_ways = lang, both_ways

    def __call__(self, pair: Pair) -> Floats32:
        """Source × target × the logits of a link, of an atom's start and of an atom's end."""
        source, target = pair.source.words, pair.target.words
        if max(len(source), len(target)) <= WHOLE_WORDS:
            return self._window(pair, slice(None), slice(None))
        return in_windows(partial(self._window, pair), self._alone(source), self._alone(target))

    def _alone(self, words: tuple[str, ...]) -> Floats32:
        """Each word's vector out of context, which is enough to line the windows up."""
        split = map(self._pieces.of_word, words)
        return np.array([self._encoder.piece_vectors(ids).mean(0) for ids in split])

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
        (states,) = self._encoder([ids + more[1:]])
        source, target = (
            word_means(own, counts).reshape(len(counts), self._taps, -1)
            for own, counts in ((states[1:], sizes), (states[len(ids) :], more_sizes))
        )
        return self._heads.whole(source, target, cells)
