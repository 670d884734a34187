"""The head as an ONNX graph. `network.Head` is its twin in torch.

The cells stay channels first, so that onnxruntime fuses the steps.
"""

from typing import Any

import numpy as np

from aligncombo.sdk import Graph
from aligncombo_neural.shape import Arrays, Shape

VERSION = 3
"""Graphs are cached, so this changes whenever they do."""


def heads_graph(g: Graph, heads: list[Arrays], shape: Shape, int8: bool) -> str:
    """Two sentences' word vectors and their surface channels → the mean logits, n × m × 3.

    Every second head reads the pair the other way round.
    """
    size = heads[0]["project.weight"].shape[1] // 2
    sides = [g.input(side, [side, len(shape.taps), size]) for side in ("source", "target")]
    surface = g.input("surface", ["channels", *sides])
    logits = []
    for k, head in enumerate(heads):
        if k % 2:
            turned = g.Transpose(surface, perm=[0, 2, 1])
            x, order = _entered(g, head, shape, int8, sides[::-1], turned), [2, 1, 0]
        else:
            x, order = _entered(g, head, shape, int8, sides, surface), [1, 2, 0]
        logits.append(g.Transpose(_blocks(g, head, shape, x), perm=order))
    return str(g.Mean(*logits))


def _blocks(g: Graph, w: Arrays, shape: Shape, x: str) -> Any:
    """From 1 × width × n × m to the logits, 3 × n × m."""

    def each_cell(x: str, name: str) -> Any:
        return g.Conv(x, w[f"{name}.weight"][..., None, None], w[f"{name}.bias"])

    def normed(x: str, name: str) -> Any:
        cells = g.Transpose(x, perm=[0, 2, 3, 1])
        cells = g.LayerNormalization(cells, w[f"{name}.weight"], w[f"{name}.bias"])
        return g.Transpose(cells, perm=[0, 3, 1, 2])

    for k, d in enumerate(shape.dilations):
        name = f"blocks.{k}"
        y = g.Relu(x if shape.light else normed(x, f"{name}.norm"))
        kernel = w[f"{name}.near.weight"], w[f"{name}.near.bias"]
        near = g.Conv(y, *kernel, pads=[d] * 4, dilations=[d, d])
        if f"{name}.row.weight" in w:
            for line, axis in (("row", 3), ("column", 2)):
                near = g.Add(near, each_cell(g.ReduceMax(y, axes=[axis]), f"{name}.{line}"))
        x = g.Add(x, each_cell(g.Relu(near), f"{name}.out"))
    return g.Squeeze(each_cell(x, "leave"), [0])


def _entered(g: Graph, w: Arrays, shape: Shape, int8: bool, sides: list[str], surface: str) -> Any:
    """What the first block reads: 1 × width × n × m."""

    def cosines(source: str, target: str) -> Any:
        a, b = (g.Div(x, g.ReduceL2(x, axes=[2])) for x in (source, target))
        return g.MatMul(g.Transpose(a, perm=[1, 0, 2]), g.Transpose(b, perm=[1, 2, 0]))

    def projected(side: str) -> Any:
        read = g.Flatten(g.Gather(side, [len(shape.taps) // 2, -1], axis=1))
        both = g.linear(read, w["project.weight"], w["project.bias"], int8)
        views, own = g.Split(
            both, [shape.views * shape.view_size, 3 * shape.width], axis=1, outputs=2
        )
        return (
            g.Reshape(views, [-1, shape.views, shape.view_size]),
            g.Reshape(own, [-1, 3, shape.width]),
        )

    views, (a, b) = zip(*map(projected, sides), strict=True)
    alike = g.Concat(cosines(*sides), cosines(*views), axis=0)
    sharp = g.Mul(alike, np.exp(w["sharpness"])[:, None, None])
    # The last channel is 1 in every cell, so its weights join the bias.
    surface = g.Slice(surface, [0], [-1], [0])
    x = g.Concat(alike, g.Softmax(sharp, axis=1), g.Softmax(sharp, axis=2), surface, axis=0)
    weight, bias = w["enter.weight"], w["enter.bias"] + w["styles"][0]
    x = g.Conv(g.Unsqueeze(x, [0]), weight[:, :-1, None, None], bias + weight[:, -1])
    # The words' own terms, (a₀ + b₁ + a₂ b₂) / 4, are the product (a₀, 1, a₂) / 4 · (1, b₁, b₂).
    first, second = np.eye(3, dtype=np.float32)[:2, :, None]
    rows = g.Transpose(g.Add(g.Mul(a, (1 - second) / 4), second / 4), perm=[2, 0, 1])
    columns = g.Transpose(g.Add(g.Mul(b, 1 - first), first), perm=[2, 1, 0])
    return g.Add(x, g.MatMul(rows, columns))
