"""The sizes that the fitting code and the inference graphs share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[np.float32]]
CHECKSUM_ARRAY = "encoder.layer.0.attention.self.query.weight"
"""The array whose checksum tells one encoder from another."""
LINEARS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


@dataclass(frozen=True)
class Shape:
    layers: int = 8
    rank: int = 16
    taps: tuple[int, ...] = (0, 2, 4, 6, 8)
    views: int = 4
    view_size: int = 32
    width: int = 32
    dilations: tuple[int, ...] = (1, 1, 2, 1, 3, 1)
    first_position: int | None = None
    """The row of the encoder's first position vector, if it is not the usual one."""
    light: bool = False
    """Whether the head's blocks have no norm, and every second one no rows and columns."""
    left_out: tuple[int, ...] = ()
    """The halves of layers that are not run: twice a layer's number, plus 1 for its second half."""

    @classmethod
    def fitting(cls, config: dict[str, Any]) -> "Shape":
        """The usual shape, cut to fit an encoder that has fewer layers."""
        layers = min(cls.layers, config["num_hidden_layers"])
        return cls(layers=layers, taps=tuple(round(layers * k / 4) for k in range(5)))
