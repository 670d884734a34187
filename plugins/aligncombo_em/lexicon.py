"""What the aligner has learned: a vocabulary, link counts and jump probabilities."""

import struct
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path

import numpy as np

from aligncombo.sdk import Floats, memo, pack_strings, unpack_strings
from aligncombo_em.hmm import BACK, BAND
from aligncombo_em.kernels import Ids, posteriors
from aligncombo_em.table import Table, entries, sieve_of, table_of

PREFIX_LENGTH = 4
_NO_COUNTING = np.zeros((2, 0))


def prefix_of(word: str) -> str:
    """The word's first letters without accents, marked so that no word can equal them."""
    bare = unicodedata.normalize("NFD", word)
    if not bare.isascii():
        bare = "".join(filterfalse(unicodedata.combining, bare))
    return "\0" + (bare[:PREFIX_LENGTH] if bare[:1].isalpha() else bare)


def first_jumps() -> Floats:
    band = np.exp(-0.7 * np.abs(np.arange(BAND) - BACK - 1.0))
    return np.tile(np.append(0.85 * band / band.sum(), 0.15), (2, 1))


@dataclass
class Lexicon:
    """`stats` is side × id × (seen, linked, unaligned); `tokens` counts each side's words."""

    vocabulary: dict[str, int] = field(default_factory=dict)
    table: Table = field(default_factory=lambda: table_of(np.zeros(0, int), np.zeros(0, "f4")))
    stats: Floats = field(default_factory=lambda: np.zeros((2, 0, 3)))
    tokens: Floats = field(default_factory=lambda: np.zeros(2))
    jumps: Floats = field(default_factory=first_jumps)

    def __post_init__(self) -> None:
        self.sieve, self._ids = sieve_of(self.table), memo(self._look_up)

    def _look_up(self, word: str) -> bytes:
        return struct.pack("=ii", self._id(word), self._id(prefix_of(word)))

    def _id(self, key: str) -> int:
        known = self.vocabulary.get(key)
        # An unknown word gets a negative id from its letters, so it still equals itself.
        return -1 - (zlib.crc32(key.encode(errors="replace")) >> 1) if known is None else known

    def encode(self, words: Sequence[str]) -> Ids:
        return np.frombuffer(b"".join(map(self._ids, words)), np.int32).reshape(-1, 2)

    def posteriors(
        self, source: Sequence[str], target: Sequence[str], settings: Floats
    ) -> tuple[Floats, Floats]:
        model = self.table, self.sieve, self.stats, self.tokens, settings, self.jumps
        return posteriors(self.encode(source), self.encode(target), *model, _NO_COUNTING)

    def save(self, path: Path) -> None:
        keys, counts = entries(self.table)
        order = keys.argsort()
        np.savez_compressed(
            path,
            vocabulary=pack_strings(self.vocabulary),
            key_steps=np.diff(keys[order], prepend=0),
            counts=counts[order],
            stats=self.stats,
            tokens=self.tokens,
            jumps=self.jumps,
        )

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        with np.load(path) as arrays:
            words = unpack_strings(arrays["vocabulary"])
            return cls(
                {word: k for k, word in enumerate(words)},
                table_of(arrays["key_steps"].cumsum(), arrays["counts"]),
                arrays["stats"],
                arrays["tokens"],
                arrays["jumps"],
            )
