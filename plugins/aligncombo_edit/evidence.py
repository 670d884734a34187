"""Gathers what the lexicons know of a pair, as arrays for the kernels."""

import struct
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from aligncombo.sdk import Pair, PhraseIndex, function_words, is_punctuation, memo
from aligncombo_edit.costs import CONTENT, FUNCTION, PUNCTUATION, Evidence

_NOTHING = np.zeros((0, 4), np.int64), np.zeros((0, 2))


class Gatherer:
    def __init__(
        self, lang: str, stems: bool, synonyms: PhraseIndex | None, phrases: PhraseIndex | None
    ) -> None:
        self._function_words, self._stems = function_words(lang), stems
        self._synonyms, self._phrases = synonyms, phrases
        self._row = memo(self._describe)

    def _describe(self, both: tuple[str, str]) -> bytes:
        word, stem = both
        # Without a list of function words, the short ones stand in.
        small = word in self._function_words if self._function_words else len(word) < 4
        kind = PUNCTUATION if is_punctuation(word) else FUNCTION if small else CONTENT
        return struct.pack("=qqq", hash(word), hash(stem if self._stems else word), kind)

    def __call__(self, pairs: Sequence[Pair]) -> list[Evidence]:
        sentences = [side for pair in pairs for side in (pair.source, pair.target)]
        words = chain.from_iterable(zip(s.words, s.stems, strict=True) for s in sentences)
        rows = np.frombuffer(b"".join(map(self._row, words)), np.int64).reshape(-1, 3)
        sides = [rows[a:b] for a, b in pairwise(accumulate(map(len, sentences), initial=0))]
        synonyms, phrases = (
            index.matches_batch(pairs) if index else [_NOTHING] * len(pairs)
            for index in (self._synonyms, self._phrases)
        )
        columns = zip(sides[::2], sides[1::2], synonyms, phrases, strict=True)
        return [Evidence(source, target, own[0], *more) for source, target, own, more in columns]
