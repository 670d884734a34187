"""An encoder whose every layer learns; the ranges of its inputs; and what it is saved as."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from aligncombo.encoders.encoder import Encoder
from aligncombo.encoders.networks import seven_bits
from aligncombo_neural.shape import Arrays
from aligncombo_neural.state import State
from aligncombo_neural.torch_encoder import TorchEncoder, half_of

Sequences = Iterable[Sequence[int]]
_UNKNOWN = 3
"""The id of an unknown piece, which is the last of the marks."""


class WholeEncoder(TorchEncoder):
    """The embeddings stay as they are."""

    hidden_share = 0.0
    """The chance that, in training, a piece is read as an unknown one."""

    def __init__(self, files: Encoder, state: State, dropout: float = 0.0) -> None:
        super().__init__(files, state, dropout)
        tuned = {k: nn.Parameter(v) for k, v in self.weights.items() if k.startswith("encoder")}
        self.weights |= tuned
        self.learning = nn.ParameterList(tuned.values())
        self._seen: dict[str, list[Tensor]] | None = None

    def forward(self, ids: Tensor) -> Tensor:
        if self.training:
            is_hidden = (ids > _UNKNOWN) & (torch.rand(ids.shape) < self.hidden_share)
            ids = ids.masked_fill(is_hidden, _UNKNOWN)
        with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's gradient is slow in bfloat16
            return super().forward(ids)

    def linear(self, x: Tensor, name: str) -> Tensor:
        if self._seen is not None:
            self._seen[f"{name}.range"].append(torch.stack(x.aminmax(dim=0))[None])
        return super().linear(x, name)

    def norm(self, x: Tensor, name: str) -> Tensor:
        normed = super().norm(x, name)
        if self._seen is not None:
            self._seen[name].append(normed)
        return normed

    @torch.no_grad()
    def _watched(self, sequences: Sequences) -> Arrays:
        self._seen = seen = defaultdict[str, list[Tensor]](list)
        for ids in sequences:
            self.eval()(torch.tensor([ids]))
        self._seen = None
        return {name: torch.cat(rows).numpy() for name, rows in seen.items()}

    def extremes(self, sequences: Sequences) -> Arrays:
        """For each linear map's `.range`: sequences × (the lowest, the highest) × its inputs."""
        return {k: v for k, v in self._watched(sequences).items() if k.endswith(".range")}

    def without(self, halves: tuple[int, ...], sequences: Sequences) -> "WholeEncoder":
        """The norm before each gap takes over what a line for each dimension can do of its work."""
        states, arrays = self._watched(sequences), self.arrays()
        for last in (half for half in halves if half + 1 not in halves):
            kept = [half for half in range(last) if half not in halves]
            before = half_of(kept[-1])[1] if kept else "embeddings"
            x, y = states[before], states[half_of(last)[1]]
            slope = ((x - x.mean(0)) * y).mean(0) / x.var(0)
            weight, bias = f"{before}.LayerNorm.weight", f"{before}.LayerNorm.bias"
            arrays[weight] = arrays[weight] * slope
            arrays[bias] = (arrays[bias] - x.mean(0)) * slope + y.mean(0)
        shape = replace(self.shape, left_out=halves)
        return WholeEncoder(self.files, State(0, shape, tuned=arrays))

    def arrays(self) -> Arrays:
        """Of the layers and norms that are run."""
        left_out = map(half_of, self.shape.left_out)
        unused = tuple(name for maps, end in left_out for name in (*maps, end))
        return {k: v.detach().numpy() for k, v in self.weights.items() if not k.startswith(unused)}


def rounded(weights: Arrays) -> dict[str, Any]:
    """Each matrix as the codes that it runs in, and a scale for each row, as a `State` has them."""
    found: dict[str, Any] = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2:
            codes, scales = seven_bits(matrix)
            found[name], found[f"{name}.scale"] = codes, scales[:, np.newaxis]
    return found
