"""From an encoder's vectors of two sentences to the likeness of their words."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from aligncombo.sdk import Encoder, Floats32, Ints, Pair, memo

_SHARPNESS = 50
"""A piece picks among the other side's by a softmax of their cosines times this."""
_WORD_PIECES, _SIDE_PIECES = 8, 4000
"""The most pieces that are read of a word, and of a side."""
_WINDOW, _MARGIN = 200, 20
_PAIRS_AT_ONCE = 64


class Side(NamedTuple):
    """`vectors` are layers × pieces × width, each of length 1. `starts` are each word's first."""

    vectors: Floats32
    starts: Ints


class Reader:
    def __init__(self, encoder: Encoder, layer: int) -> None:
        self._layers = max(0, layer - 4), max(0, layer - 2), layer
        self._encoder, self._tokenizer = encoder.using(taps=self._layers), encoder.tokenizer
        self._first, self._last = self._tokenizer.encode("").ids
        self._pieces = memo(self._split)

    def __call__(self, pairs: Sequence[Pair]) -> Iterator[tuple[Floats32, Floats32]]:
        """For each pair, its words' link probabilities; and their cosines, layer by layer."""
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            own = pairs[start : start + _PAIRS_AT_ONCE]
            sides = self._sides([side.tokens for p in own for side in (p.source, p.target)])
            yield from map(_compared, sides[::2], sides[1::2])

    def _split(self, token: str) -> list[int]:
        """A token that the tokeniser drops, such as a control character, keeps its place."""
        split = self._tokenizer.encode(f" {token[:100]}", add_special_tokens=False)
        pieces = [i for i, piece in zip(split.ids, split.tokens, strict=True) if piece != "▁"]
        return pieces or [self._last]

    def _sides(self, sentences: Sequence[Sequence[str]]) -> list[Side]:
        """A long sentence goes through in windows, whose margins are thrown away."""
        windows, cores, starts = [], [], []
        for owner, tokens in enumerate(sentences):
            most = max(1, min(_WORD_PIECES, _SIDE_PIECES // len(tokens)))
            words = [self._pieces(token)[:most] for token in tokens]
            starts.append(np.cumsum([0, *map(len, words[:-1])]))
            ids = list(chain.from_iterable(words))
            for start in range(0, len(ids), _WINDOW):
                first, size = max(0, start - _MARGIN), min(_WINDOW, len(ids) - start)
                windows.append([self._first, *ids[first : start + size + _MARGIN], self._last])
                cores.append((owner, slice(1 + start - first, 1 + start - first + size)))
        parts: list[list[Floats32]] = [[] for _ in sentences]
        for (owner, core), states in zip(cores, self._encoder(windows), strict=True):
            parts[owner].append(states[core])
        return [Side(self._unit(own), at) for own, at in zip(parts, starts, strict=True)]

    def _unit(self, parts: list[Floats32]) -> Floats32:
        vectors = np.stack(np.split(np.concatenate(parts), len(self._layers), axis=1))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=2, keepdims=True))


def _compared(source: Side, target: Side) -> tuple[Floats32, Floats32]:
    """Two words are as alike as their likest pieces."""

    def of_words(of_pieces: Floats32) -> Floats32:
        rows = np.maximum.reduceat(of_pieces, source.starts, axis=-2)
        return np.maximum.reduceat(rows, target.starts, axis=-1)

    cosines = source.vectors @ target.vectors.swapaxes(1, 2)
    picked = np.minimum(_softmax(cosines[-1], 0), _softmax(cosines[-1], 1))
    return of_words(picked), of_words(cosines)


def _softmax(cosines: Floats32, axis: int) -> Floats32:
    odds = np.exp(_SHARPNESS * (cosines - cosines.max(axis, keepdims=True)))
    return np.asarray(odds / odds.sum(axis, keepdims=True))
