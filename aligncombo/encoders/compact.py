"""The shipped encoder's files: the multilingual one, cut down and rounded by `training/compact.py`.

It has pieces for the Latin script only, and for lone Greek letters.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import regex
from numpy.typing import ArrayLike, NDArray

from aligncombo.core.arrays import Floats32

FOLDER = Path(__file__).parent / "data"
LANGUAGES = ("en", "fr")
PIECES, COMMONEST, LAYERS = "pieces.npy", "commonest.npy", "layers.npz"
PIECE_VECTORS = "embeddings.word_embeddings.weight"
FOREIGN = regex.compile(r"\p{Greek}{3,}|[^\p{Latin}\p{Greek}\p{Common}\p{Inherited}]+")
"""A run of letters that it cannot read."""
_MIDDLE = 32
"""Of the six bits that a piece vector has for each number."""


class Weights(Mapping[str, Floats32]):
    """Each array is decoded when it is asked for.

    A linear map is stored as int8 `codes` with `scales` for its rows. Its input times `gains`,
    plus `zero`, fits a byte, which gives the map's `.range`.
    """

    def __init__(self, folder: Path) -> None:
        self._layers = folder / LAYERS
        self._pieces = np.load(folder / PIECES, "r").view(np.ndarray)
        self._commonest = np.load(folder / COMMONEST).astype(np.float32)
        with np.load(self._layers) as stored:
            own = [name.partition("/")[0] for name in stored.files]
            maps = [name.removesuffix(".weight/zero") for name in stored if "/zero" in name]
        self._names = dict.fromkeys([PIECE_VECTORS, *own, *(f"{name}.range" for name in maps)])

    def piece_vectors(self, ids: ArrayLike) -> Floats32:
        """The first pieces, which are the commonest, are also stored in 16 bits."""
        rows = np.asarray(ids)
        vectors, is_rare = self._commonest.take(rows, 0, mode="clip"), rows >= len(self._commonest)
        vectors[is_rare] = unpacked(self._pieces[rows[is_rare]])
        return vectors

    def __getitem__(self, name: str) -> Floats32:
        if name not in self._names:
            raise KeyError(name)
        if name == PIECE_VECTORS:
            return self.piece_vectors(np.arange(len(self._pieces)))
        with np.load(self._layers) as stored:
            if name in stored:
                return np.asarray(stored[name], np.float32)
            matrix = name.replace(".range", ".weight")
            gains, zero = stored[f"{matrix}/gains"], int(stored[f"{matrix}/zero"])
            if name != matrix:
                return np.asarray([-zero / gains, (255 - zero) / gains], np.float32)
            codes, scales = stored[f"{matrix}/codes"], stored[f"{matrix}/scales"]
        return np.asarray(codes * scales[:, None] * gains, np.float32)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def packed(vectors: Floats32) -> NDArray[np.void]:
    """A scale for each row, and three bytes for four numbers.

    The first three quarters of a row take the bytes' six high bits. The last is shared out over
    their two low bits.
    """
    count, quarter = len(vectors), vectors.shape[1] // 4
    rows = np.zeros(count, [("scale", "<f4"), ("codes", "u1", (3, quarter))])
    rows["scale"] = np.abs(vectors).max(1).clip(1e-8) / (_MIDDLE - 1)
    codes = np.rint(vectors / rows["scale"][:, None] + _MIDDLE).astype(np.uint8)
    codes = codes.reshape(count, 4, quarter)
    for k in range(3):
        rows["codes"][:, k] = codes[:, k] << 2 | codes[:, 3] >> 2 * k & 3
    return rows


def unpacked(rows: NDArray[np.void]) -> Floats32:
    high, low = rows["codes"] >> 2, rows["codes"] & 3
    last = low[..., :1, :] | low[..., 1:2, :] << 2 | low[..., 2:, :] << 4
    codes = np.concatenate([high, last], -2, dtype=np.float32)
    codes = codes.reshape(*rows.shape, 4 * codes.shape[-1])
    vectors: Floats32 = (codes - _MIDDLE) * rows["scale"][..., None]
    return vectors
