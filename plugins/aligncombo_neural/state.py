"""What we train: the heads, the encoder's layers and, after a refit, LoRA adapters."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligncombo.sdk import Encoder, pack_strings, unpack_strings
from aligncombo_neural.shape import LINEARS, Arrays, Shape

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
    """Layers that replace the pretrained ones, with each matrix as int8 codes and a `.scale`."""

    def weights(self, pretrained: Arrays) -> Arrays:
        names = (name for name in self.tuned if not name.endswith(".scale"))
        return pretrained | {k: self.tuned[k] * self.tuned.get(f"{k}.scale", 1) for k in names}

    def applied_to(self, encoder: Encoder, int8: bool = True) -> Encoder:
        adapters = {_adapter_name(key): matrix for key, matrix in self.adapters.items()}
        return encoder.using(
            taps=self.shape.taps,
            int8=int8,
            adapters=adapters,
            tuned=self.weights({}),
            left_out=self.shape.left_out,
            first_position=self.shape.first_position,
        )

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
        # Heads that were saved without a first position were fitted with BERT's.
        saved = {"first_position": 0} | about["shape"]
        known = {each.name: saved[each.name] for each in fields(Shape) if each.name in saved}
        sizes: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in known.items()}
        heads = [parts[str(k)] for k in range(about["heads"])]
        return cls(about["encoder"], Shape(**sizes), heads, parts["adapters"], seen, parts["tuned"])


def _adapter_name(key: str) -> str:
    """A refit numbers its adapters, as in `up.7`. The encoder knows them by their linear maps."""
    part, _, number = key.partition(".")
    if not number.isdigit():
        return key
    layer, place = divmod(int(number), len(LINEARS))
    return f"encoder.layer.{layer}.{LINEARS[place]}.{part}"
