"""A BERT-like encoder in torch, for fitting. It is the twin of the SDK's `Encoder`."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from aligncombo.sdk import Encoder
from aligncombo_neural.network import dropout
from aligncombo_neural.shape import LINEARS
from aligncombo_neural.state import State


class Adapters(nn.Module):
    """LoRA (Hu et al. 2022): a low-rank update for each of some frozen linear maps."""

    def __init__(self, matrices: Iterable[Tensor], rank: int) -> None:
        super().__init__()
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for matrix in matrices:
            outputs, inputs = matrix.shape
            self.down.append(torch.randn(rank, inputs) / math.sqrt(inputs))
            self.up.append(torch.zeros(outputs, rank))

    def forward(self, k: int, x: Tensor, y: Tensor) -> Tensor:
        """The updated output of the `k`th map, which gave `y` for `x`."""
        narrow = x.flatten(0, -2) @ self.down[k].T
        return torch.addmm(y.flatten(0, -2), narrow, self.up[k].T).view_as(y)


def half_of(half: int) -> tuple[list[str], str]:
    """The names of the maps that lead into that half of a layer, and of the part that ends it.

    The even halves are attention, and the odd ones feed-forward.
    """
    layer = f"encoder.layer.{half // 2}"
    if half % 2:
        return [f"{layer}.intermediate.dense"], f"{layer}.output"
    return [f"{layer}.{part}" for part in LINEARS[:3]], f"{layer}.attention.output"


class TorchEncoder(nn.Module):
    """Frozen, until a subclass says what learns. Its states have a row for each real piece."""

    def __init__(self, files: Encoder, state: State, dropout: float = 0.1) -> None:
        super().__init__()
        self.files, self.shape, self._dropout = state.applied_to(files), state.shape, dropout
        self.head_size = files.config["hidden_size"] // files.config["num_attention_heads"]
        used = "embeddings.LayerNorm", *(f"encoder.layer.{k}." for k in range(self.shape.layers))
        pretrained = {name: files.weights[name] for name in files.weights if name.startswith(used)}
        arrays = state.weights(pretrained)
        self.weights = {k: torch.tensor(v) for k, v in arrays.items() if not k.endswith(".range")}

    def forward(self, ids: Tensor) -> Tensor:
        """Sentences × pieces, padded with -1 → sentences × pieces × (taps × width)."""
        real = ids >= 0
        x = self.embedded(ids)
        states = [x]
        for half in range(2 * self.shape.layers):
            if half not in self.shape.left_out:
                _, end = half_of(half)
                update = self.linear(self.active(x, half, real), f"{end}.dense")
                x = self.norm(x + dropout(update, self._dropout, self.training), end)
            states.append(x)
        return _padded(torch.cat([states[2 * tap] for tap in self.shape.taps], 1), real)

    def embedded(self, ids: Tensor) -> Tensor:
        vectors = torch.from_numpy(self.files.embedded(ids.clamp(min=0).numpy()))
        return self.norm(vectors[ids >= 0], "embeddings")

    def active(self, x: Tensor, half: int, real: Tensor) -> Tensor:
        """What the heads of attention, or the neurons, give to the half's last map."""
        outputs = [self.linear(x, name) for name in half_of(half)[0]]
        if half % 2:
            return functional.gelu(outputs[0])
        by_head = _padded(torch.cat(outputs, 1), real).unflatten(2, (3, -1, self.head_size))
        query, key, value = by_head.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value, real[:, None, None])
        return mixed.transpose(1, 2)[real].flatten(1)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.files.config.get("layer_norm_eps", 1e-12)
        return functional.layer_norm(x, scale.shape, scale, bias, epsilon)


class AdaptedEncoder(TorchEncoder):
    """Each linear map has an adapter, which is all that learns."""

    def __init__(self, files: Encoder, state: State) -> None:
        super().__init__(files, state)
        layers = range(self.shape.layers)
        self._maps = [f"encoder.layer.{layer}.{part}" for layer in layers for part in LINEARS]
        matrices = [self.weights[f"{name}.weight"] for name in self._maps]
        self.adapters = Adapters(matrices, self.shape.rank)
        if state.adapters:
            self.adapters.load_state_dict({k: torch.tensor(v) for k, v in state.adapters.items()})

    def linear(self, x: Tensor, name: str) -> Tensor:
        return self.adapters(self._maps.index(name), x, super().linear(x, name))


def _padded(rows: Tensor, real: Tensor) -> Tensor:
    return rows.new_zeros(*real.shape, rows.shape[1]).index_put((real,), rows)
