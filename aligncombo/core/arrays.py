"""The types of arrays, and lists of strings as arrays, which numpy stores without pickle."""

import json
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Ints = NDArray[np.int64]
Ints32 = NDArray[np.int32]
Mask = NDArray[np.bool_]


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(list(strings), separators=(",", ":")).encode(), np.uint8)


def unpack_strings(array: NDArray[np.uint8]) -> list[str]:
    strings: list[str] = json.loads(array.tobytes())
    return strings
