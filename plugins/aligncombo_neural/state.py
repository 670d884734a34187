"""What we train: the heads, the encoder's layers and, after a refit, LoRA adapters."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import pack_strings, unpack_strings
from aligncombo_neural.shape import Arrays, Shape

RANGE = ".range"
"""After a linear map's name in `tuned`: the lowest and the highest input that int8 is scaled to."""
_STORED = {"float32": np.float16, "int8": np.int8}


@dataclass(frozen=True)
class State:
    """`encoder` is the checksum of the weights that it fits, and `seen` its training pairs."""

    encoder: int
    shape: Shape = Shape()
    heads: list[Arrays] = field(default_factory=list)
    adapters: Arrays = field(default_factory=dict)
    seen: frozenset[int] = frozenset()
    tuned: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Layers that replace the pretrained ones, as `rounded` gives them."""

    def weights(self, pretrained: Arrays) -> Arrays:
        names = (name for name in self.tuned if not name.endswith(".scale"))
        return pretrained | {k: self.tuned[k] * self.tuned.get(f"{k}.scale", 1) for k in names}

    def save(self, path: Path) -> None:
        about = {"encoder": self.encoder, "shape": asdict(self.shape), "heads": len(self.heads)}
        parts = [*enumerate(self.heads), ("adapters", self.adapters), ("tuned", self.tuned)]
        arrays: dict[str, Any] = {f"{k}/{n}": a for k, part in parts for n, a in part.items()}
        # One flat array of each type opens many times faster than hundreds of small ones.
        flat: dict[str, Any] = {}
        for kind, stored in _STORED.items():
            own = {name: array for name, array in arrays.items() if array.dtype == kind}
            about[kind] = {name: array.shape for name, array in own.items()}
            flat[kind] = np.concatenate([[], *map(np.ravel, own.values())]).astype(stored)
        seen = np.array(sorted(self.seen), np.uint32)
        np.savez_compressed(path, about=pack_strings([json.dumps(about)]), seen=seen, **flat)

    @classmethod
    def load(cls, path: Path) -> "State":
        parts: dict[str, Arrays] = {"adapters": {}, "tuned": {}}
        with np.load(path) as stored:
            about = json.loads(unpack_strings(stored["about"])[0])
            seen = frozenset(stored["seen"].tolist())
            for kind in _STORED:
                numbers = stored[kind].astype(kind, copy=False)
                for key, size in about[kind].items():
                    part, _, name = key.partition("/")
                    own, numbers = np.split(numbers, [np.prod(size)])
                    parts.setdefault(part, {})[name] = own.reshape(size)
        sizes: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in about["shape"].items()}
        heads = [parts[str(k)] for k in range(about["heads"])]
        return cls(about["encoder"], Shape(**sizes), heads, parts["adapters"], seen, parts["tuned"])


def rounded(weights: Arrays) -> dict[str, NDArray[Any]]:
    """Each matrix as the seven bits that it runs in, with a scale for each row."""
    found: dict[str, NDArray[Any]] = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2:
            scale = (np.abs(matrix).max(1, keepdims=True) / 63).astype(np.float16).clip(1e-7)
            found[name] = np.rint(matrix / scale).clip(-63, 63).astype(np.int8)
            found[f"{name}.scale"] = scale.astype(np.float32)
    return found
