"""WordNet's senses and their hierarchy, as sparse matrices. French has them by translation."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from aligncombo.core.arrays import Floats, Mask
from aligncombo.lexicon.lexicons import DATA

Matrix = Any
_LEVELS = 7
_LARGEST_CLUSTER = 50
_FADING = 0.7
"""How much less a class says about a word than the class below it."""


@dataclass(frozen=True)
class Hierarchy:
    """`parents` and `antonyms` are senses × senses. An adjective's parent is its cluster's head."""

    parents: Matrix
    antonyms: Matrix
    is_noun: Mask

    @cached_property
    def ancestors(self) -> Matrix:
        """Each sense's classes and itself, weighted by how few senses they hold."""
        level = total = sparse.eye_array(len(self.is_noun), dtype=np.float32, format="csr")
        for _ in range(_LEVELS):
            level = level @ self.parents * _FADING
            total = total.maximum(level)
        members = np.bincount(total.indices)
        total.data *= 1 - np.log(members[total.indices]) / np.log(len(members))
        return total

    @cached_property
    def opposites(self) -> Matrix:
        return self.antonyms.maximum(self.antonyms.T)

    @cached_property
    def is_class(self) -> Mask:
        """Nouns, and the heads of clusters too large to be of near synonyms, as `chromatic` is."""
        return self.is_noun | (self.parents.sum(0) > _LARGEST_CLUSTER)

    def save(self, path: Path) -> None:
        links = packed("parents", self.parents) | packed("antonyms", self.antonyms)
        np.savez_compressed(path, is_noun=self.is_noun, **links)


@cache
def hierarchy(folder: Path = DATA) -> Hierarchy:
    with np.load(folder / "hierarchy.npz") as arrays:
        return Hierarchy(
            unpacked("parents", arrays), unpacked("antonyms", arrays), arrays["is_noun"]
        )


def packed(name: str, matrix: Matrix) -> dict[str, Any]:
    """A matrix of weights from 0 to 1, which keeps them in sixteen steps."""
    matrix = sparse.csr_array(matrix).sorted_indices()
    columns = matrix.indices.astype("<i4").view(np.uint8).reshape(-1, 4)
    return {
        f"{name}.width": matrix.shape[1],
        f"{name}.sizes": np.diff(matrix.indptr).astype(np.uint16),
        f"{name}.columns": columns.T.copy(),  # bytes compress better apart
        f"{name}.weights": np.ceil(matrix.data * 16).astype(np.uint8),
    }


def unpacked(name: str, arrays: Mapping[str, NDArray[Any]]) -> Matrix:
    starts = np.append(0, arrays[f"{name}.sizes"].cumsum(dtype=np.int32)).astype(np.int32)
    columns = arrays[f"{name}.columns"].T.copy().view("<i4").ravel()
    weights = arrays[f"{name}.weights"] / np.float32(16)
    shape = len(starts) - 1, int(arrays[f"{name}.width"])
    return sparse.csr_array((weights, columns, starts), shape)


def unit_rows(matrix: Matrix) -> Matrix:
    unit = sparse.csr_array(matrix, copy=True)
    rows = np.repeat(np.arange(unit.shape[0]), np.diff(unit.indptr))
    unit.data /= np.sqrt(np.bincount(rows, unit.data**2))[rows].clip(1e-9)
    return unit


def only(matrix: Matrix, columns: Mask) -> Matrix:
    """With zeros in the other columns."""
    kept = matrix.copy()
    kept.data *= columns[kept.indices]
    kept.eliminate_zeros()
    return kept


def row_products(first: Matrix, second: Matrix) -> Floats:
    return np.asarray(first.multiply(second).sum(1), float)
