"""An encoder whose every layer learns, where `Encoder` has adapters; and what it is saved as."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aligncombo_neural.network import Encoder
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import LINEARS, Arrays, Shape
from aligncombo_neural.state import RANGE

Sentences = Sequence[Sequence[str]]


def _norm_name(half: int) -> str:
    """Of the norm that ends that half of a layer, as `Shape.left_out` counts them."""
    own = f"encoder.layer.{half // 2}.{'output' if half % 2 else 'attention.output'}"
    return own if half >= 0 else "embeddings"


class WholeEncoder(Encoder):
    """The piece vectors stay as they are."""

    def __init__(self, arrays: Arrays, shape: Shape) -> None:
        tensors = {name: torch.tensor(array) for name, array in arrays.items()}
        self.tuned = {k: nn.Parameter(v) for k, v in tensors.items() if k.startswith("encoder")}
        super().__init__(tensors | self.tuned, shape)
        del self.adapters
        self.learning = nn.ParameterList(self.tuned.values())
        self._seen: dict[str, list[Tensor]] | None = None

    def _linear(self, x: Tensor, layer: int, part: int) -> Tensor:
        name = f"encoder.layer.{layer}.{LINEARS[part]}"
        if self._seen is not None:
            self._seen[name + RANGE].append(torch.stack(x.aminmax())[None])
        return functional.linear(x, self.tuned[f"{name}.weight"], self.tuned[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        normed = super()._norm(x, name)
        if self._seen is not None:
            self._seen[name].append(normed)
        return normed

    def _drop(self, x: Tensor) -> Tensor:
        return x

    @torch.no_grad()
    def _watched(self, pieces: Pieces, sentences: Sentences) -> Arrays:
        """Each norm's outputs, and each linear map's extreme inputs in each sentence."""
        self._seen = seen = defaultdict[str, list[Tensor]](list)
        for words in sentences:
            ids = torch.tensor([pieces.of_sentence(words)[0]])
            self(ids, ids >= 0)
        self._seen = None
        return {name: torch.cat(rows).numpy() for name, rows in seen.items()}

    def ranges(self, pieces: Pieces, sentences: Sentences) -> Arrays:
        """Of each linear map's input. The rarest values are left outside."""
        return {
            name: np.quantile(extremes, (0.1, 0.9), 0).diagonal().astype(np.float32)
            for name, extremes in self._watched(pieces, sentences).items()
            if name.endswith(RANGE)
        }

    def without(
        self, halves: tuple[int, ...], pieces: Pieces, sentences: Sentences
    ) -> "WholeEncoder":
        """The norm before each gap takes over what a line for each dimension can do of its work."""
        states = self._watched(pieces, sentences)
        arrays = {name: tensor.detach().numpy() for name, tensor in self.frozen.items()}
        for last in (half for half in halves if half + 1 not in halves):
            before = _norm_name(max(half for half in range(-1, last) if half not in halves))
            x, y = states[before], states[_norm_name(last)]
            slope = ((x - x.mean(0)) * y).mean(0) / x.var(0)
            weight, bias = f"{before}.LayerNorm.weight", f"{before}.LayerNorm.bias"
            arrays[weight] = arrays[weight] * slope
            arrays[bias] = (arrays[bias] - x.mean(0)) * slope + y.mean(0)
        return WholeEncoder(arrays, replace(self.shape, left_out=halves))

    def arrays(self) -> Arrays:
        """What is run, but for the vectors of pieces and places."""
        unused = tuple(
            f"encoder.layer.{half // 2}.{part}"
            for half in self.shape.left_out
            for part in (("intermediate", "output") if half % 2 else ("attention",))
        )
        return {
            name: tensor.detach().numpy()
            for name, tensor in self.frozen.items()
            if name.startswith(("encoder", "embeddings.LayerNorm")) and not name.startswith(unused)
        }
