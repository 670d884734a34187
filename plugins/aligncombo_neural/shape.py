"""The sizes that the fitting code and the inference graphs share."""

from dataclasses import dataclass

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
    heads: int = 12
    rank: int = 16
    taps: tuple[int, ...] = (0, 2, 4, 6, 8)
    views: int = 4
    view_size: int = 32
    width: int = 32
    dilations: tuple[int, ...] = (1, 1, 2, 1, 3, 1)
