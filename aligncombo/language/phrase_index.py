"""A compact set of related phrases, and a fast search for them in a sentence pair."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Ints32, pack_strings, unpack_strings
from aligncombo.core.sentences import Pair
from aligncombo.runtime.kernels import kernel

_STEPS = 16.0
"""A score is kept as one byte: its negative logarithm, in sixteenths."""
_SCORES = np.append(np.exp(-np.arange(255) / _STEPS), 0.0)
_REACH = 150
"""How far from its expected place a partner is sought, which only long sentences notice."""


@dataclass(eq=False, repr=False)
class PhraseIndex:
    """Pairs of phrases with a score each way. A phrase is its words or stems, split by spaces."""

    layer: str
    _ids: dict[str, int]
    _openings: set[str]
    """The first words of longer phrases, so that a search can stop early."""
    # A pair is stored once, in the row of the phrase with the lower id.
    _starts: Ints32
    _partners: Ints32
    _codes: NDArray[np.uint8]

    @classmethod
    def build(cls, entries: Iterable[tuple[str, str, float]], layer: str) -> "PhraseIndex":
        """From (phrase, other phrase, score from the first to the second). The best score stays."""
        ids: dict[str, int] = {}
        numbers, scores = array("i"), array("f")
        for first, second, score in entries:
            if first != second:
                numbers.extend((ids.setdefault(first, len(ids)), ids.setdefault(second, len(ids))))
                scores.append(score)
        phrases = sorted(ids)
        ranks = np.argsort([ids[phrase] for phrase in phrases])
        a, b = ranks[np.array(numbers, int)].reshape(-1, 2).T
        keys, rows = np.unique(np.minimum(a, b) << 32 | np.maximum(a, b), return_inverse=True)
        codes = np.full((len(keys), 2), 255, np.uint8)
        steps = np.rint(-_STEPS * np.log(np.clip(scores, 1e-30, 1))).clip(0, 254).astype(np.uint8)
        np.minimum.at(codes, (rows, (a > b).astype(int)), steps)
        starts = np.searchsorted(keys >> 32, np.arange(len(phrases) + 1)).astype(np.int32)
        split = (phrase.split(" ") for phrase in phrases)
        openings = {" ".join(words[:k]) for words in split for k in range(1, len(words))}
        partners = (keys & 0xFFFFFFFF).astype(np.int32)
        return cls(layer, _numbered(phrases), openings, starts, partners, codes)

    def __len__(self) -> int:
        return len(self._partners)

    def save(self, path: Path) -> None:
        # Differences, with their bytes taken apart, compress to half the size.
        steps = np.diff(self._partners, prepend=0).astype("<i4")
        np.savez_compressed(
            path,
            phrases=pack_strings([self.layer, *self._ids]),
            openings=pack_strings(sorted(self._openings)),
            sizes=np.diff(self._starts),
            steps=steps.view(np.uint8).reshape(-1, 4).T.copy(),
            codes=self._codes,
        )

    @classmethod
    def load(cls, path: Path) -> "PhraseIndex":
        with np.load(path) as arrays:
            layer, *phrases = unpack_strings(arrays["phrases"])
            starts = np.append(0, arrays["sizes"].cumsum()).astype(np.int32)
            partners = arrays["steps"].T.copy().view("<i4").cumsum(dtype=np.int32)
            openings = set(unpack_strings(arrays["openings"]))
            return cls(layer, _numbered(phrases), openings, starts, partners, arrays["codes"])

    def scores(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """For each two phrases, the scores there and back; 0 if they are not related."""
        ids = np.array([self._ids.get(phrase, -1) for both in pairs for phrase in both], np.int64)
        return _score(ids, self._starts, self._partners, self._codes)

    def matches(self, pair: Pair) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Every related span pair: a row of four bounds, and a row of scores there and back."""
        if self not in pair.memo:
            spans = [self._spans(getattr(s, self.layer)) for s in (pair.source, pair.target)]
            ratio = len(pair.target) / max(1, len(pair.source))
            index = self._starts, self._partners, self._codes
            pair.memo[self] = _match(spans[0], spans[1], *index, ratio)
        found: tuple[NDArray[np.int64], NDArray[np.float64]] = pair.memo[self]
        return found

    def _spans(self, words: Sequence[str]) -> NDArray[np.int64]:
        """Each known phrase of the sentence, flat: its id, start and end."""
        found: list[int] = []
        look_up, openings, size = self._ids.get, self._openings, len(words)
        for start, phrase in enumerate(words):
            end = start + 1
            while True:
                if (number := look_up(phrase)) is not None:
                    found += number, start, end
                if end == size or phrase not in openings:
                    break
                phrase = f"{phrase} {words[end]}"
                end += 1
        return np.array(found, np.int64)


def _numbered(phrases: list[str]) -> dict[str, int]:
    return dict(zip(phrases, range(len(phrases)), strict=True))


@kernel
def _find(starts: Ints32, partners: Ints32, a: int, b: int) -> int:
    low, stop, wanted = starts[min(a, b)], starts[min(a, b) + 1], max(a, b)
    high = stop
    while low < high:
        middle = (low + high) >> 1
        if partners[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < stop and partners[low] == wanted else -1


@kernel
def _score(
    ids: NDArray[np.int64], starts: Ints32, partners: Ints32, codes: NDArray[np.uint8]
) -> NDArray[np.float64]:
    scores = np.zeros((len(ids) // 2, 2))
    for k in range(len(scores)):
        a, b = ids[2 * k], ids[2 * k + 1]
        row = _find(starts, partners, a, b) if min(a, b) >= 0 else -1
        for way in range(2 if row >= 0 else 0):
            scores[k, way] = _SCORES[codes[row, way ^ (a > b)]]
    return scores


@kernel
def _match(
    source: NDArray[np.int64],
    target: NDArray[np.int64],
    starts: Ints32,
    partners: Ints32,
    codes: NDArray[np.uint8],
    ratio: float,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    found = []
    for i in range(0, len(source), 3):
        for j in range(0, len(target), 3):
            if abs(source[i + 1] * ratio - target[j + 1]) <= _REACH:
                row = _find(starts, partners, source[i], target[j])
                if row >= 0:
                    found.append((i, j, row))
    boxes, scores = np.empty((len(found), 4), np.int64), np.empty((len(found), 2))
    for k, (i, j, row) in enumerate(found):
        boxes[k, 0], boxes[k, 1] = source[i + 1], source[i + 2]
        boxes[k, 2], boxes[k, 3] = target[j + 1], target[j + 2]
        turned = int(source[i] > target[j])
        scores[k, 0], scores[k, 1] = _SCORES[codes[row, turned]], _SCORES[codes[row, 1 - turned]]
    return boxes, scores
