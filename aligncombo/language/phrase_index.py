"""A compact set of related phrases, and a fast search for them in a sentence pair."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Ints, Ints32, pack_strings, unpack_strings
from aligncombo.core.sentences import Pair
from aligncombo.runtime.kernels import kernel

_STEPS = 16.0
"""A score is kept as one byte: its negative logarithm, in sixteenths."""
_SCORES = np.append(np.exp(-np.arange(255) / _STEPS), 0.0)
_REACH = 150
"""How far from its expected place a partner is sought, which only long sentences notice."""
_BUCKETS = 4096
Matches = tuple[Ints, Floats]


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

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each two phrases, the scores there and back; 0 if they are not related."""
        ids = self._numbers(chain.from_iterable(pairs))
        return _score(ids, self._starts, self._partners, self._codes)

    def matches(self, pair: Pair) -> Matches:
        """Every related span pair: a row of four bounds, and a row of scores there and back."""
        return self.matches_batch([pair])[0]

    def matches_batch(self, pairs: Sequence[Pair]) -> list[Matches]:
        """The `matches` of each pair, which are found several times faster together."""
        if new := [pair for pair in pairs if self not in pair.memo]:
            sides = [getattr(s, self.layer) for pair in new for s in (pair.source, pair.target)]
            starts = np.cumsum([0, *map(len, sides)])
            spans = self._spans(list(chain.from_iterable(sides)), starts)
            index = self._starts, self._partners, self._codes
            boxes, scores, bounds = _match(spans, spans[:, 1].searchsorted(starts), starts, *index)
            for pair, (first, last) in zip(new, pairwise(bounds.tolist()), strict=True):
                pair.memo[self] = boxes[first:last], scores[first:last]
        return [pair.memo[self] for pair in pairs]

    def _numbers(self, phrases: Iterable[str]) -> Ints:
        return np.fromiter(map(self._ids.get, phrases, repeat(-1)), np.int64)

    def _spans(self, words: list[str], starts: Ints) -> Ints:
        """A row for each known phrase in the sentences, in order: its id, start and end.

        All phrases grow together, by a word a round, so that Python does not loop over them.
        """
        limits, column = starts[1:].repeat(np.diff(starts)), np.array(words, object)
        firsts, phrases, found = np.arange(len(words)), column, [np.zeros((0, 3), np.int64)]
        while len(firsts):
            ids, ends = self._numbers(phrases), firsts + len(found)
            found.append(np.column_stack([ids, firsts, ends])[ids >= 0])
            opening = np.fromiter(map(self._openings.__contains__, phrases), bool)
            growing = opening & (ends < limits[firsts])
            longer = map(" ".join, zip(phrases[growing], column[ends[growing]], strict=True))
            firsts, phrases = firsts[growing], np.fromiter(longer, object)
        spans = np.concatenate(found)
        return spans[spans[:, 1].argsort(kind="stable")]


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
def _score(ids: Ints, starts: Ints32, partners: Ints32, codes: NDArray[np.uint8]) -> Floats:
    scores = np.zeros((len(ids) // 2, 2))
    for k in range(len(scores)):
        a, b = ids[2 * k], ids[2 * k + 1]
        row = _find(starts, partners, a, b) if min(a, b) >= 0 else -1
        for way in range(2 if row >= 0 else 0):
            scores[k, way] = _SCORES[codes[row, way ^ (a > b)]]
    return scores


@kernel
def _match(
    spans: Ints,
    bounds: Ints,
    sentences: Ints,
    starts: Ints32,
    partners: Ints32,
    codes: NDArray[np.uint8],
) -> tuple[Ints, Floats, Ints]:
    """The boxes and scores of all pairs, and where each pair's begin.

    Sentence k starts at the word `sentences[k]` and at the span `bounds[k]`. Each phrase's
    partners are sought among the other side's spans, which are chained by their ids' last bits.
    """
    found, firsts = [], np.zeros(len(bounds) // 2 + 1, np.int64)
    newest, older = np.full(_BUCKETS, -1), np.full(len(spans), -1)
    for pair in range(len(firsts) - 1):
        a, b, end = sentences[2 * pair], sentences[2 * pair + 1], sentences[2 * pair + 2]
        ratio = (end - b) / max(1, b - a)
        for own, other in ((2 * pair, 2 * pair + 1), (2 * pair + 1, 2 * pair)):
            for k in range(bounds[other], bounds[other + 1]):
                older[k], newest[spans[k, 0] % _BUCKETS] = newest[spans[k, 0] % _BUCKETS], k
            for here in range(bounds[own], bounds[own + 1]):
                for row in range(starts[spans[here, 0]], starts[spans[here, 0] + 1]):
                    there = newest[partners[row] & _BUCKETS - 1]
                    while there >= 0:
                        i, j = min(here, there), max(here, there)
                        distance = abs((spans[i, 1] - a) * ratio - (spans[j, 1] - b))
                        if spans[there, 0] == partners[row] and distance <= _REACH:
                            found.append((i, j, row))
                        there = older[there]
            for k in range(bounds[other], bounds[other + 1]):
                newest[spans[k, 0] % _BUCKETS] = -1
        firsts[pair + 1] = len(found)
    boxes, scores = np.empty((len(found), 4), np.int64), np.empty((len(found), 2))
    order = np.argsort(np.array([i << 32 | j for i, j, _ in found]))
    for pair in range(len(firsts) - 1):
        a, b = sentences[2 * pair], sentences[2 * pair + 1]
        for k in range(firsts[pair], firsts[pair + 1]):
            i, j, row = found[order[k]]
            boxes[k, 0], boxes[k, 1] = spans[i, 1] - a, spans[i, 2] - a
            boxes[k, 2], boxes[k, 3] = spans[j, 1] - b, spans[j, 2] - b
            turned = int(spans[i, 0] > spans[j, 0])
            scores[k, 0] = _SCORES[codes[row, turned]]
            scores[k, 1] = _SCORES[codes[row, 1 - turned]]
    return boxes, scores, firsts
