"""A language's words, each with a vector of its meaning and its senses in WordNet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from os.path import commonprefix
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats32, Mask, pack_strings, unpack_strings
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.senses import Matrix, hierarchy, packed, unit_rows, unpacked
from aligncombo.lexicon.vectors import WordVectors

_LEAST_OPPOSED = 0.1
"""Below this, two words are opposites only in senses that they seldom have."""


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
        return self._vectors.sums(weights[:, np.flatnonzero(self.has_vector)])

    def directions(self, words: Sequence[str]) -> Floats32:
        """Each word's vector at length one; zeros for a word that has none."""
        own = self._vectors
        listed = (self.words[row] if (row := self.row(word)) >= 0 else "" for word in words)
        rows = np.array([own.rows.get(word, -1) for word in listed], int)
        found = own.vectors[rows].astype(np.float32) * (rows >= 0)[:, None]
        return found / np.linalg.norm(found, axis=1, keepdims=True).clip(1e-9)

    def opposition(self, first: str, second: str) -> float:
        """How much more the two words' senses are opposed than shared, from -1 to 1."""
        if min(rows := [self.row(first), self.row(second)]) < 0:
            return 0
        ours, theirs = (unit_rows(self.senses[[row]]) for row in rows)
        return float(((ours @ hierarchy().opposites - ours) * theirs).sum())

    def antonyms(self) -> Iterator[tuple[str, str, float]]:
        """The words whose senses are opposed, both ways round."""
        opposed = (self.senses @ hierarchy().opposites @ self.senses.T).tocoo()
        for first, second, strength in zip(opposed.row, opposed.col, opposed.data, strict=True):
            if strength > _LEAST_OPPOSED:
                yield self.words[first], self.words[second], 1.0

    @cached_property
    def _vectors(self) -> WordVectors:
        return WordVectors.decoded(list(compress(self.words, self.has_vector)), self.codes)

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


@cache
def vocabulary(lang: str, folder: Path = DATA) -> Vocabulary:
    with np.load(folder / f"vocabulary.{lang}.npz") as arrays:
        words, senses = unpack_strings(arrays["words"]), unpacked("senses", arrays)
        return Vocabulary(
            lang, words, arrays["in_lists"], senses, arrays["has_vector"], arrays["codes"]
        )
