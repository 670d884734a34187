"""Words as the encoder's piece ids."""

import zlib
from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np

from aligncombo.sdk import Encoder, Floats32, memo

# A word's vector is the mean of its first pieces, so that one huge token cannot fill a window.
MAX_WORD_PIECES = 8
_MARKS = 4
"""The first ids, which are no pieces of words."""


class Pieces:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._tokenizer = encoder, encoder.tokenizer
        self.first, self.last = self._tokenizer.encode("").ids
        id_of = self._tokenizer.token_to_id
        self._unknown, self._space = id_of("<unk>") or id_of("[UNK]") or 0, id_of("▁")
        self.of_word = memo(self._split)

    def _split(self, word: str) -> list[int]:
        if self._encoder.unreadable(word):
            # It is read as a made-up word, the same each time, so that its copies find it.
            count = self._encoder.config["vocab_size"] - _MARKS
            return [_MARKS + part % count for part in divmod(zlib.crc32(word.encode()), count)]
        ids = self._tokenizer.encode(word[:100], add_special_tokens=False).ids
        # A token that the tokeniser drops, such as a control character, keeps its place.
        return [i for i in ids if i != self._space][:MAX_WORD_PIECES] or [self._unknown]

    def of_sentence(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The ids between the encoder's two markers, and how many belong to each word."""
        split = list(map(self.of_word, words))
        return [self.first, *chain.from_iterable(split), self.last], list(map(len, split))


def word_means(states: Floats32, sizes: Sequence[int]) -> Floats32:
    """The mean vector of each word, whose pieces are the next `sizes` rows of `states`."""
    starts = [0, *accumulate(sizes[:-1])]
    means = states[starts]
    for word, size in enumerate(sizes):
        if size > 1:
            means[word] = states[starts[word] : starts[word] + size].sum(0) / np.float32(size)
    return means
