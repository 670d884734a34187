"""A compact set of related phrases, and a fast search for them in a sentence pair."""

import hashlib
import io
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Ints, Ints32, pack_strings, unpack_strings
from aligncombo.core.keys import keys_of, marks
from aligncombo.core.sentences import Pair
from aligncombo.lexicon import phrase_search as search
from aligncombo.storage.cache import cached_file

_WORTH_KEEPING = 100_000
"""With a file of so many bytes, unpacking it and making the directory would hold up a small run."""
Matches = tuple[Ints, Floats]


@dataclass(eq=False, repr=False)
class PhraseIndex:
    """Pairs of phrases with a score each way. A phrase is its words or stems, split by spaces."""

    _phrases: NDArray[np.uint8]
    """The layer's name, and then the phrases in the order of their ids, as packed strings."""
    _openings: NDArray[np.uint8]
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
        steps = (
            np.rint(-search.STEPS * np.log(np.clip(scores, 1e-30, 1))).clip(0, 254).astype(np.uint8)
        )
        np.minimum.at(codes, (rows, (a > b).astype(int)), steps)
        starts = np.searchsorted(keys >> 32, np.arange(len(phrases) + 1)).astype(np.int32)
        split = (phrase.split(" ") for phrase in phrases)
        openings = {" ".join(words[:k]) for words in split for k in range(1, len(words))}
        partners = (keys & 0xFFFFFFFF).astype(np.int32)
        packed = pack_strings([layer, *phrases]), pack_strings(sorted(openings))
        return cls(*packed, starts, partners, codes)

    def __len__(self) -> int:
        return len(self._partners)

    def save(self, path: Path) -> None:
        # Differences, with their bytes taken apart, compress to half the size.
        steps = np.diff(self._partners, prepend=0).astype("<i4")
        np.savez_compressed(
            path,
            phrases=self._phrases,
            openings=self._openings,
            sizes=np.diff(self._starts),
            steps=steps.view(np.uint8).reshape(-1, 4).T.copy(),
            codes=self._codes,
        )

    @classmethod
    def load(cls, path: Path) -> "PhraseIndex":
        packed = Path(path).read_bytes()
        if len(packed) < _WORTH_KEEPING:
            return cls(*_unpacked(packed))

        def write(fresh: Path) -> None:
            parts = _unpacked(packed)
            with fresh.open("wb") as file:
                np.savez(file, *parts, *cls(*parts)._directory)

        name = f"lexicons/{search.VERSION}-{hashlib.sha256(packed).hexdigest()[:32]}.npz"
        with np.load(cached_file(name, write)) as arrays:
            *parts, rows, firsts = arrays.values()
        index = cls(*parts)
        index._directory = rows, firsts
        return index

    @cached_property
    def layer(self) -> str:
        return self._phrases.tobytes().split(b'"', 2)[1].decode()

    @cached_property
    def _directory(self) -> search.Directory:
        return search.directory_of(
            unpack_strings(self._phrases)[1:], unpack_strings(self._openings)
        )

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each two phrases, the scores there and back; 0 if they are not related."""
        return scores_by_key(self, keys_of(list(chain.from_iterable(pairs))))

    def matches(self, pair: Pair) -> Matches:
        """Every related span pair: a row of four bounds, and a row of scores there and back."""
        return self.matches_batch([pair])[0]

    def matches_batch(self, pairs: Sequence[Pair]) -> list[Matches]:
        """The `matches` of each pair, which are found several times faster together."""
        if new := [pair for pair in pairs if self not in pair.memo]:
            sides = [getattr(s, self.layer) for pair in new for s in (pair.source, pair.target)]
            starts = np.cumsum([0, *map(len, sides)])
            words = marks(list(chain.from_iterable(sides)))
            spans = search.known_spans(words, starts, *self._directory)
            index = self._starts, self._partners, self._codes
            boxes, scores, bounds = search.match(spans, starts, *index)
            for pair, (first, last) in zip(new, pairwise(bounds.tolist()), strict=True):
                pair.memo[self] = boxes[first:last], scores[first:last]
        return [pair.memo[self] for pair in pairs]


def _unpacked(packed: bytes) -> tuple[NDArray[Any], ...]:
    """An index's arrays, from the file that `save` wrote."""
    with np.load(io.BytesIO(packed)) as arrays:
        starts = np.append(0, arrays["sizes"].cumsum()).astype(np.int32)
        partners = arrays["steps"].T.copy().view("<i4").cumsum(dtype=np.int32)
        return arrays["phrases"], arrays["openings"], starts, partners, arrays["codes"]


def scores_by_key(index: PhraseIndex, keys: Ints) -> Floats:
    """`index.scores`, for each two keys of `core.keys`, which are no part of the SDK."""
    ids = search.ids_of(keys, *index._directory)
    return search.score(ids, index._starts, index._partners, index._codes)


def related_pairs(index: PhraseIndex) -> list[tuple[str, str]]:
    """Every pair of a small index, one way round."""
    phrases = np.array(unpack_strings(index._phrases)[1:], object)
    return list(zip(phrases.repeat(np.diff(index._starts)), phrases[index._partners], strict=True))
