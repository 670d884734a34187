"""A language's words, each with a vector of its meaning and its senses in WordNet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from os.path import commonprefix
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats32, Mask, pack_strings, unpack_strings
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.senses import Matrix, packed, unpacked

# A value takes two bits. These bounds and levels lose least of a normal distribution (Max 1960).
_BOUNDS, _LEVELS = [-0.98, 0, 0.98], np.array([-1.51, -0.45, 0.45, 1.51], np.float32)
_SHIFTS = np.array([0, 2, 4, 6], np.uint8)
_OF_BYTE = _LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]


@dataclass(frozen=True)
class Vocabulary:
    """`senses` is words × senses. `codes` has a row for each word that `has_vector`."""

    lang: str
    words: Sequence[str]
    in_lists: Mask
    senses: Matrix
    has_vector: Mask
    codes: NDArray[np.uint8]

    def row(self, phrase: str) -> int:
        """Of the phrase, or else of the closest form with the same stems; -1 if there is none."""
        if phrase in self._rows:
            return self._rows[phrase]
        forms = self._forms.get(self._stems(phrase))
        if not forms:
            return -1
        closest = max(forms, key=lambda form: 2 * len(commonprefix([form, phrase])) - len(form))
        return self._rows[closest]

    def vectors(self, weights: Matrix) -> Floats32:
        """For each row of weights over the words, the weighted sum of their vectors."""
        weights = weights[:, np.flatnonzero(self.has_vector)]
        used = np.unique(weights.indices)
        return weights[:, used] @ _OF_BYTE[self.codes[used]].reshape(-1, 4 * self.codes.shape[1])

    @cached_property
    def members(self) -> Matrix:
        """Senses × the words that have a vector."""
        return self.senses.T.multiply(self.has_vector).tocsr()

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for word in self.words:
            forms[self._stems(word)].append(word)
        return forms

    def _stems(self, phrase: str) -> str:
        return " ".join(map(stemmer(self.lang), phrase.split(" ")))

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / f"vocabulary.{self.lang}.npz",
            words=pack_strings(self.words),
            in_lists=self.in_lists,
            has_vector=self.has_vector,
            codes=self.codes,
            **packed("senses", self.senses),
        )


def coded(vectors: Floats32) -> NDArray[np.uint8]:
    """Four values to a byte. The vectors should spread evenly over their dimensions."""
    levels = np.digitize(vectors / vectors.std(), _BOUNDS).astype(np.uint8)
    return (levels.reshape(len(vectors), -1, 4) << _SHIFTS).sum(2, np.uint8)


@cache
def vocabulary(lang: str, folder: Path = DATA) -> Vocabulary:
    with np.load(folder / f"vocabulary.{lang}.npz") as arrays:
        words, senses = unpack_strings(arrays["words"]), unpacked("senses", arrays)
        return Vocabulary(
            lang, words, arrays["in_lists"], senses, arrays["has_vector"], arrays["codes"]
        )
