"""Lists of strings as arrays of bytes, which numpy stores compactly and without pickle."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def pack_strings(strings: Iterable[str]) -> "NDArray[np.uint8]":
    import numpy as np

    return np.frombuffer(json.dumps(list(strings), separators=(",", ":")).encode(), np.uint8)


def unpack_strings(array: "NDArray[np.uint8]") -> list[str]:
    strings: list[str] = json.loads(array.tobytes())
    return strings
