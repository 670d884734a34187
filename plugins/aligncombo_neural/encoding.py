"""The vectors of a sentence's words. A long sentence goes through in windows."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from aligncombo.sdk import Encoder, Floats32
from aligncombo_neural.pieces import Pieces, word_means
from aligncombo_neural.state import State

WHOLE_PIECES, CORE_PIECES, MARGIN_WORDS = 192, 112, 12
Words = tuple[str, ...]


class WordVectors:
    def __init__(self, files: Encoder, state: State, int8: bool) -> None:
        self.encoder = state.applied_to(files, int8)
        self.pieces, self._taps = Pieces(files), len(state.shape.taps)

    def __call__(self, sentences: Iterable[Words]) -> dict[Words, Floats32]:
        """For each sentence, words × tapped layers × width."""
        windows = {words: list(self._windows(words)) for words in sentences}
        parts = list({part: None for own in windows.values() for part, _ in own})
        split = list(map(self.pieces.of_sentence, parts))
        found = {}
        for k, states in self.encoder.stream([ids for ids, _ in split]):
            _, sizes = split[k]
            found[parts[k]] = word_means(states[1:], sizes).reshape(len(sizes), self._taps, -1)
        vectors = {}
        for words, own in windows.items():
            cores = [found[part][core] for part, core in own]
            vectors[words] = np.concatenate(cores) if len(cores) > 1 else cores[0]
        return vectors

    def _windows(self, words: Words) -> Iterator[tuple[Words, slice]]:
        """The words of each, and those of them that are not its margins."""
        sizes = [len(self.pieces.of_word(word)) for word in words]
        if sum(sizes) <= WHOLE_PIECES:
            yield words, slice(None)
            return
        cuts = np.cumsum(sizes).searchsorted(range(CORE_PIECES, sum(sizes), CORE_PIECES))
        for start, end in pairwise([0, *cuts, len(words)]):
            first = max(0, start - MARGIN_WORDS)
            yield words[first : end + MARGIN_WORDS], slice(start - first, end - first)
