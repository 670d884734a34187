"""The encoder and head in torch, for fitting. `graphs.py` builds the same two for onnxruntime."""

import math
from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from aligncombo_neural.shape import LINEARS, Shape
from aligncombo_neural.surface import CHANNELS

DROPOUT = 0.5
"""Strong, since the words' projection is what learns a small gold set by heart."""


def _dropout(x: Tensor, share: float, training: bool) -> Tensor:
    # Several times faster on a CPU than torch's own.
    return x * ((torch.rand_like(x) >= share) / (1 - share)) if training and share else x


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


class Encoder(nn.Module):
    """The first layers of a frozen BERT, each linear map with an adapter."""

    def __init__(self, weights: Mapping[str, Tensor], shape: Shape) -> None:
        super().__init__()
        self.frozen, self.shape = weights, shape
        self._maps = [f"encoder.layer.{k}.{name}" for k in range(shape.layers) for name in LINEARS]
        self.adapters = Adapters([weights[f"{name}.weight"] for name in self._maps], shape.rank)

    def _linear(self, x: Tensor, layer: int, part: int) -> Tensor:
        k = layer * len(LINEARS) + part
        weight, bias = (self.frozen[f"{self._maps[k]}.{name}"] for name in ("weight", "bias"))
        return self.adapters(k, x, functional.linear(x, weight, bias))

    def _norm(self, x: Tensor, name: str) -> Tensor:
        scale, bias = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, scale.shape, scale, bias, self.shape.epsilon)

    def forward(self, ids: Tensor, real: Tensor) -> Tensor:
        """Sentences × pieces, padded → the real pieces × tapped layers × width."""
        places = real.nonzero(as_tuple=True)
        x = self.frozen["embeddings.word_embeddings.weight"][ids[places]]
        positions = places[1] + self.shape.first_position
        x = x + self.frozen["embeddings.position_embeddings.weight"][positions]
        x = self._norm(x + self.frozen["embeddings.token_type_embeddings.weight"][0], "embeddings")
        states = [x]
        for layer in range(self.shape.layers):
            name = f"encoder.layer.{layer}"
            if 2 * layer not in self.shape.left_out:
                mixed = self._attended(x, layer, real, places)
                x = self._norm(x + self._drop(mixed), f"{name}.attention.output")
            if 2 * layer + 1 not in self.shape.left_out:
                inner = self._linear(functional.gelu(self._linear(x, layer, 4)), layer, 5)
                x = self._norm(x + self._drop(inner), f"{name}.output")
            states.append(x)
        return torch.stack([states[tap] for tap in self.shape.taps], 1)

    def _attended(self, x: Tensor, layer: int, real: Tensor, places: tuple[Tensor, ...]) -> Tensor:
        packed = torch.cat([self._linear(x, layer, part) for part in range(3)], 1)
        padded = packed.new_zeros(*real.shape, packed.shape[1]).index_put(places, packed)
        by_head = padded.view(*real.shape, 3, -1, x.shape[1] // self.shape.heads)
        q, k, v = by_head.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(q, k, v, real[:, None, None])
        return self._linear(mixed.transpose(1, 2)[places].flatten(1), layer, 3)

    def _drop(self, x: Tensor) -> Tensor:
        return _dropout(x, 0.1, self.training)


class Block(nn.Module):
    """Each cell reads its neighbours, and the strongest cells of its row and its column."""

    def __init__(self, width: int, dilation: int, normed: bool, reads_lines: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width) if normed else nn.Identity()
        self.near = nn.Conv2d(width, width, 3, padding=dilation, dilation=dilation)
        self._reads_lines = reads_lines
        if reads_lines:
            self.row, self.column = nn.Linear(width, width), nn.Linear(width, width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        y = self.norm(x).relu() * mask
        near = self.near(y.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        if self._reads_lines:
            rows, columns = y.max(2, keepdim=True).values, y.max(1, keepdim=True).values
            near = near + self.row(rows) + self.column(columns)
        return x + self.out(near.relu())


class Head(nn.Module):
    """Word vectors → for each cell, the logits of a link, an atom's start and an atom's end."""

    def __init__(self, size: int, shape: Shape, dropout: float = DROPOUT) -> None:
        super().__init__()
        self.shape, self._dropout = shape, dropout
        similarities = len(shape.taps) + shape.views
        self.project = nn.Linear(2 * size, shape.views * shape.view_size + 3 * shape.width)
        self.sharpness = nn.Parameter(torch.full((similarities,), math.log(10.0)))
        self.enter = nn.Linear(3 * similarities + CHANNELS, shape.width)
        # The second vector absorbs the habits of a corpus that is annotated differently.
        self.styles = nn.Parameter(torch.zeros(2, shape.width))
        self.blocks = nn.ModuleList(
            Block(shape.width, dilation, not shape.light, not (shape.light and k % 2))
            for k, dilation in enumerate(shape.dilations)
        )
        self.leave = nn.Linear(shape.width, 3)
        nn.init.constant_(self.leave.bias, -3.0)

    def _words(self, vectors: Tensor) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        read = torch.cat([vectors[:, :, len(self.shape.taps) // 2], vectors[:, :, -1]], -1)
        read = self.project(_dropout(read, self._dropout, self.training))
        views, own = read.tensor_split([self.shape.views * self.shape.view_size], -1)
        views = views.unflatten(-1, (self.shape.views, -1))
        unit = functional.normalize
        return unit(vectors, dim=-1), unit(views, dim=-1), own.chunk(3, -1)

    def forward(self, source: Tensor, target: Tensor, surface: Tensor, style: Tensor) -> Tensor:
        """`surface` is pairs × source × target × channels; its last channel is 0 on padding."""
        mask = surface[..., -1:]
        (a, a_views, a_own), (b, b_views, b_own) = self._words(source), self._words(target)
        dot = "bikd,bjkd->bijk"
        cosines = torch.cat([torch.einsum(dot, a, b), torch.einsum(dot, a_views, b_views)], -1)
        sharp = cosines * self.sharpness.exp() + (mask - 1) * 1e3
        x = self.enter(torch.cat([cosines, sharp.softmax(1), sharp.softmax(2), surface], -1))
        x = x + (a_own[0][:, :, None] + b_own[1][:, None]) * 0.25
        x = x + a_own[2][:, :, None] * b_own[2][:, None] * 0.25 + self.styles[style][:, None, None]
        for block in self.blocks:
            x = block(x, mask)
        return self.leave(x)
