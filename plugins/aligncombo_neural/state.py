"""What we train: the heads, a narrowing of the encoder and, after a refit, low-rank corrections."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.sdk import pack_strings, unpack_strings
from aligncombo_neural.shape import LINEARS, Arrays, Shape


@dataclass(frozen=True)
class State:
    """`encoder` is the checksum of the weights that it fits, and `seen` its training pairs."""

    encoder: int
    shape: Shape = Shape()
    heads: list[Arrays] = field(default_factory=list)
    adapters: Arrays = field(default_factory=dict)
    seen: frozenset[int] = frozenset()
    narrowing: Arrays = field(default_factory=dict)
    """For each feed-forward layer: the neurons that stay, and its output refitted to them."""

    def narrowed(self, weights: Arrays) -> Arrays:
        """The pretrained weights, with each feed-forward layer cut down."""
        weights = dict(weights)
        for layer in range(len(self.narrowing) // 3):
            kept = self.narrowing[f"kept.{layer}"].astype(int)
            for part in ("weight", "bias"):
                first, second = (f"encoder.layer.{layer}.{name}.{part}" for name in LINEARS[4:])
                weights[first], weights[second] = (
                    weights[first][kept],
                    self.narrowing[f"{part}.{layer}"],
                )
        return weights

    def save(self, path: Path) -> None:
        about = {"encoder": self.encoder, "shape": asdict(self.shape), "heads": len(self.heads)}
        parts = [*enumerate(self.heads), ("adapters", self.adapters), ("narrowing", self.narrowing)]
        arrays: dict[str, Any] = {f"{k}/{n}": a for k, part in parts for n, a in part.items()}
        # One flat array opens many times faster than hundreds of small ones.
        about["arrays"] = {name: array.shape for name, array in arrays.items()}
        numbers = np.concatenate([array.ravel() for array in arrays.values()]).astype(np.float16)
        seen = np.array(sorted(self.seen), np.uint32)
        np.savez(path, about=pack_strings([json.dumps(about)]), numbers=numbers, seen=seen)

    @classmethod
    def load(cls, path: Path) -> "State":
        with np.load(path) as stored:
            about = json.loads(unpack_strings(stored["about"])[0])
            numbers, seen = stored["numbers"].astype(np.float32), frozenset(stored["seen"].tolist())
        parts: dict[str, Arrays] = {"adapters": {}, "narrowing": {}}
        for key, size in about["arrays"].items():
            part, _, name = key.partition("/")
            own, numbers = np.split(numbers, [np.prod(size)])
            parts.setdefault(part, {})[name] = own.reshape(size)
        sizes: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in about["shape"].items()}
        heads = [parts[str(k)] for k in range(about["heads"])]
        return cls(
            about["encoder"], Shape(**sizes), heads, parts["adapters"], seen, parts["narrowing"]
        )
