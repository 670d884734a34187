"""The head in torch, for fitting. `head_graph.py` builds the same for onnxruntime."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from aligncombo_neural.shape import Arrays, Shape
from aligncombo_neural.surface import CHANNELS

DROPOUT = 0.5
"""Strong, since the words' projection is what learns a small gold set by heart."""


def dropout(x: Tensor, share: float, training: bool) -> Tensor:
    # Several times faster on a CPU than torch's own.
    return x * ((torch.rand_like(x) >= share) / (1 - share)) if training and share else x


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

    def start_from(self, arrays: Arrays) -> None:
        """Take these weights, which may be only some of its own."""
        self.load_state_dict({k: torch.tensor(v) for k, v in arrays.items()}, strict=False)

    def _words(self, vectors: Tensor) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        read = torch.cat([vectors[:, :, len(self.shape.taps) // 2], vectors[:, :, -1]], -1)
        read = self.project(dropout(read, self._dropout, self.training))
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
