"""A 64-bit key for any run of words, found without making its string (Karp & Rabin 1987)."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from aligncombo.core.arrays import Ints

BEFORE, AFTER, SHIFT = range(3)
_BASE = 0x2545F4914F6CDD1D
_INVERSE = np.uint64(pow(_BASE, -1, 1 << 64)).astype(np.int64)
_CHUNK = 8192


@lru_cache(maxsize=4)
def _powers(bits: int) -> tuple[Ints, Ints]:
    """Of the base from its first power, and of its inverse from its zeroth."""
    powers, inverses = (np.full(1 << bits, base).cumprod() for base in (_BASE, _INVERSE))
    return powers, np.append(1, inverses)


def marks(words: Sequence[str]) -> Ints:
    """A row for each word, from which `span_keys` works. The sums wrap round."""
    text = " ".join(words) + " "
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4") + np.int64(1)
    powers, shifts = _powers(len(codes).bit_length())
    sums = np.append(0, np.cumsum(codes * powers[: len(codes)]))
    ends = np.flatnonzero(codes == ord(" ") + 1)
    if len(ends) != len(words):  # some hold spaces of their own
        ends = np.cumsum(np.fromiter(map(len, words), np.int64, len(words)) + 1) - 1
    starts = np.append(0, ends + 1)[:-1]
    return np.column_stack([sums[starts], sums[ends], shifts[starts]])


def span_keys(rows: Ints, spans: Ints) -> Ints:
    """Each span's key depends only on its words, joined by spaces."""
    firsts, lasts = rows[spans[:, 0]], rows[spans[:, 1] - 1]
    return (lasts[:, AFTER] - firsts[:, BEFORE]) * firsts[:, SHIFT]


def keys_of(phrases: Sequence[str]) -> Ints:
    parts = (marks(phrases[k : k + _CHUNK]) for k in range(0, len(phrases) + 1, _CHUNK))
    return np.concatenate([(rows[:, AFTER] - rows[:, BEFORE]) * rows[:, SHIFT] for rows in parts])
