"""A hash table from a pair of ids to a count, with linear probing, for the kernels."""

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import kernel

# A key and its count sit side by side, so a look-up touches one cache line.
SLOT = np.dtype([("key", np.int64), ("count", np.float32)])
Table = NDArray[np.void]
Sieve = NDArray[np.uint8]
"""A bit for each hash of a table's keys. Unlike the table, it fits in the processor's cache."""


@kernel
def key_of(source: int, target: int) -> int:
    """Never 0, which marks a free slot."""
    return ((np.int64(source) + 1) << 32) | np.int64(target)  # type: ignore[return-value]


@kernel
def _hash(key: int) -> int:
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed >> np.uint64(33))  # type: ignore[return-value]


@kernel
def slot_of(table: Table, key: int) -> int:
    """Where the key is, or the free slot where it belongs. A free slot's count is 0."""
    mask = len(table) - 1
    at = _hash(key) & mask
    while table[at]["key"] != key and table[at]["key"] != 0:
        at = (at + 1) & mask
    return at


def sieve_of(table: Table) -> Sieve:
    bits, keys = np.zeros(len(table) * 4, bool), table["key"]
    bits[_hash.plain(keys[keys != 0]) & len(bits) - 1] = True
    return np.packbits(bits, bitorder="little")


@kernel
def may_hold(sieve: Sieve, key: int) -> int:
    """1 for each key of the table, and 0 for most others."""
    code = _hash(key)
    return np.int64(sieve[code >> 3 & len(sieve) - 1]) >> (code & 7) & 1


@kernel
def add(table: Table, key: int, count: float) -> bool:
    """Add to a count, and say whether the key is new. The caller keeps the table from filling."""
    slot = table[slot_of(table, key)]
    new: bool = slot["key"] == 0
    slot["key"] = key
    slot["count"] += count
    return new


def table_of(keys: NDArray[np.int64], counts: NDArray[np.float32], room: int = 0) -> Table:
    """A table of these entries, at most half full even after `room` more.

    It is filled by numpy, so that aligning one pair need not wait for numba.
    """
    table = np.zeros(1 << (2 * (len(keys) + room) + 1).bit_length(), SLOT)
    slots, at = table["key"], _hash.plain(keys)
    while len(keys):
        at &= len(table) - 1
        is_free = slots[at] == 0
        slots[at[is_free]] = keys[is_free]
        is_placed = slots[at] == keys
        np.add.at(table["count"], at[is_placed], counts[is_placed])
        keys, counts, at = keys[~is_placed], counts[~is_placed], at[~is_placed] + 1
    return table


def entries(table: Table, least: float = 0.0) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    kept = table[table["count"] > least]
    return np.ascontiguousarray(kept["key"]), np.ascontiguousarray(kept["count"])
