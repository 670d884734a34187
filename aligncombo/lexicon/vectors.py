"""Words with a vector each: the shipped ones, or those of a user's word2vec or fastText file."""

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats, Floats32, pack_strings, unpack_strings
from aligncombo.core.errors import AligncomboError
from aligncombo.language.languages import function_words
from aligncombo.language.tokens import normal_form

MOST_READ = 200_000
"""Of a user's words. Such files begin with the commonest."""
NEEDS_GENSIM = "needs gensim, which has no build for Python 3.14 or later"
Words = Sequence[str]
_FASTTEXT = (793712314).to_bytes(4, "little")
# A value may take two bits. These bounds and levels lose least of a normal distribution (Max 1960).
_BOUNDS, _LEVELS = [-0.98, 0, 0.98], np.array([-47, -14, 14, 47], np.int8)
_SHIFTS = np.array([0, 2, 4, 6], np.uint8)
_OF_BYTE = _LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]


@dataclass(frozen=True)
class WordVectors:
    """`rows` has each word's row of `vectors`, whose scale means nothing."""

    rows: dict[str, int]
    vectors: NDArray[np.int8]

    def sums(self, weights: Any) -> Floats32:
        """For each row of a sparse matrix over these words, the weighted sum of their vectors."""
        used = np.unique(weights.indices)
        found: Floats32 = weights[:, used] @ self.vectors[used].astype(np.float32)
        return found

    def cosines(self, pairs: Sequence[tuple[Words, Words]], lang: str) -> Floats:
        """A phrase's vector is the sum of its content words'. -1 stands for an unknown phrase."""
        small = function_words(lang)
        sums = np.zeros((2 * len(pairs), self.vectors.shape[1]))
        found = [
            (k, self.rows[word])
            for k, words in enumerate(phrase for both in pairs for phrase in both)
            for word in [word for word in words if word not in small] or words
            if word in self.rows
        ]
        phrases, rows = np.array(found, int).reshape(-1, 2).T
        np.add.at(sums, phrases, self.vectors[rows].astype(float))
        a, b = sums[::2], sums[1::2]
        norms = np.sqrt((a * a).sum(1) * (b * b).sum(1))
        return np.where(norms > 0, (a * b).sum(1) / norms.clip(1), -1.0)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, words=pack_strings(self.rows), vectors=self.vectors)

    @classmethod
    def load(cls, path: Path) -> "WordVectors":
        with np.load(path) as arrays:
            return cls(_numbered(unpack_strings(arrays["words"])), arrays["vectors"])

    @classmethod
    def of(cls, words: Words, vectors: Floats32) -> "WordVectors":
        """Only their directions are kept."""
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        scale = 127 / max(np.abs(unit).max(), 1e-9)
        return cls(_numbered(words), np.rint(unit * scale).astype(np.int8))

    @classmethod
    def decoded(cls, words: Words, codes: NDArray[np.uint8]) -> "WordVectors":
        """From what `coded` gives."""
        return cls(_numbered(words), _OF_BYTE.take(codes, 0).reshape(len(codes), -1))


NO_VECTORS = WordVectors({}, np.zeros((0, 1), np.int8))


def _numbered(words: Words) -> dict[str, int]:
    return {word: row for row, word in enumerate(words)}


def coded(vectors: Floats32) -> NDArray[np.uint8]:
    """Four values to a byte. The vectors should spread evenly over their dimensions."""
    levels = np.digitize(vectors / vectors.std(), _BOUNDS).astype(np.uint8)
    return (levels.reshape(len(vectors), -1, 4) << _SHIFTS).sum(2, np.uint8)


def has_gensim() -> bool:
    return importlib.util.find_spec("gensim") is not None


def read_vectors(path: Path) -> WordVectors:
    """From word2vec's text or binary format, or fastText's. Of `Paris` and `paris`, the first."""
    if not path.is_file():
        raise AligncomboError(f"{path}: no such file of word vectors")
    if not has_gensim():
        raise AligncomboError(f"reading {path} {NEEDS_GENSIM}; train the model on Python 3.13")
    try:
        found = _keyed_vectors(path)
        rows: dict[str, int] = {}
        for row, word in enumerate(found.index_to_key[:MOST_READ]):
            if word is not None:  # gensim's mark for a repeated word
                rows.setdefault(normal_form(word), row)
        return WordVectors.of(list(rows), found.vectors[list(rows.values())])
    except (ValueError, EOFError, OSError, AssertionError, NotImplementedError) as error:
        raise AligncomboError(
            f"{path} cannot be read as word2vec or fastText vectors ({str(error)[:100]}); its "
            "first line must give the numbers of words and dimensions, and a binary file's name "
            "must end in .bin"
        ) from None


def _keyed_vectors(path: Path) -> Any:
    from gensim import utils
    from gensim.models import KeyedVectors, fasttext

    name = str(path.resolve())
    with utils.open(name, "rb") as file:
        if file.read(4) == _FASTTEXT:
            return fasttext.load_facebook_vectors(name)
    is_binary = path.name.removesuffix(".gz").endswith(".bin")
    return KeyedVectors.load_word2vec_format(name, binary=is_binary, limit=MOST_READ)
