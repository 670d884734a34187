"""Words as the encoder's piece ids."""

from collections.abc import Sequence
from itertools import chain

from aligncombo.sdk import Checkpoint, memo

# A word's vector is the mean of its first pieces, so that one huge token cannot fill a window.
MAX_WORD_PIECES = 8


class Pieces:
    def __init__(self, files: Checkpoint) -> None:
        self._tokenizer = files.tokenizer
        self.first, self._unknown, self.last = self._frame()
        self._space = self._tokenizer.token_to_id("▁")
        self.of_word = memo(self._split)

    def _frame(self) -> tuple[int, int, int]:
        first, last = self._tokenizer.encode("").ids
        unknown = self._tokenizer.token_to_id("<unk>") or self._tokenizer.token_to_id("[UNK]")
        return first, unknown or 0, last

    def _split(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(word[:100], add_special_tokens=False).ids
        # A token that the tokeniser drops, such as a control character, keeps its place.
        return [i for i in ids if i != self._space][:MAX_WORD_PIECES] or [self._unknown]

    def of_sentence(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The ids between the encoder's two markers, and how many belong to each word."""
        split = list(map(self.of_word, words))
        return [self.first, *chain.from_iterable(split), self.last], list(map(len, split))
