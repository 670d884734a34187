"""The encoder and the head as ONNX graphs, built from arrays. `network.py` is their twin."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from aligncombo.sdk import Floats32, Graph
from aligncombo_neural.shape import LINEARS, Arrays, Shape
from aligncombo_neural.state import RANGE

GRAPH_VERSION = 2


def encoder_graph(
    g: Graph, weights: Mapping[str, Floats32], adapters: Arrays, shape: Shape, int8: bool
) -> str:
    """Piece vectors, and matrices that pool them → sentences × words × (taps × width)."""

    def linear(x: str, layer: int, *parts: int) -> str:
        names = {layer * len(LINEARS) + k: f"encoder.layer.{layer}.{LINEARS[k]}" for k in parts}
        matrices = [
            weights[f"{name}.weight"]
            + (adapters[f"up.{k}"] @ adapters[f"down.{k}"] if adapters else 0)
            for k, name in names.items()
        ]
        bias = np.concatenate([weights[f"{name}.bias"] for name in names.values()])
        limits = weights.get(f"encoder.layer.{layer}.{LINEARS[parts[0]]}{RANGE}")
        return g.linear(x, np.concatenate(matrices), bias, int8, limits)

    def norm(x: str, name: str) -> Any:
        scale, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return g.LayerNormalization(x, scale, bias, epsilon=shape.epsilon)

    width = len(weights["embeddings.LayerNorm.bias"])
    x = norm(g.input("pieces", ["sentences", "pieces", width]), "embeddings")
    states = [x]
    for layer in range(shape.layers):
        name = f"encoder.layer.{layer}"
        if 2 * layer not in shape.left_out:
            q, k, v = g.Split(linear(x, layer, 0, 1, 2), axis=2, outputs=3)
            heads = shape.heads * len(weights[f"{name}.{LINEARS[0]}.bias"]) // width
            mixed = linear(g.MultiHeadAttention(q, k, v, num_heads=heads), layer, 3)
            x = norm(g.Add(mixed, x), f"{name}.attention.output")
        if 2 * layer + 1 not in shape.left_out:
            inner = linear(g.Gelu(linear(x, layer, 4)), layer, 5)
            x = norm(g.Add(inner, x), f"{name}.output")
        states.append(x)
    tapped = g.Concat(*(states[tap] for tap in shape.taps), axis=2)
    return str(g.MatMul(g.input("pooling", ["sentences", "words", "pieces"]), tapped))


def heads_graph(g: Graph, heads: list[Arrays], shape: Shape) -> str:
    """Two sentences' word vectors and their surface channels → the mean logits, n × m × 3.

    Every second head reads the pair the other way round.
    """
    size = heads[0]["project.weight"].shape[1] // 2
    sides = [g.input(side, [side, len(shape.taps), size]) for side in ("source", "target")]
    taps = [g.Transpose(g.LpNormalization(side), perm=[1, 0, 2]) for side in sides]
    cosines = g.MatMul(taps[0], g.Transpose(taps[1], perm=[0, 2, 1]))
    read = [g.Flatten(g.Gather(side, [len(shape.taps) // 2, -1], axis=1)) for side in sides]
    grids = cosines, g.input("surface", ["channels", *sides])
    logits = []
    for k, head in enumerate(heads):
        if k % 2:
            turned = (g.Transpose(grid, perm=[0, 2, 1]) for grid in grids)
            logits.append(g.Transpose(_head(g, head, shape, read[::-1], *turned), perm=[1, 0, 2]))
        else:
            logits.append(_head(g, head, shape, read, *grids))
    return str(g.Mean(*logits))


def _head(g: Graph, w: Arrays, shape: Shape, read: list[str], cosines: str, surface: str) -> Any:
    def linear(x: str, name: str) -> Any:
        return g.linear(x, w[f"{name}.weight"], w[f"{name}.bias"])

    sizes = [shape.views * shape.view_size, *[shape.width] * 3]
    a, b = (g.Split(linear(x, "project"), sizes, axis=1, outputs=4) for x in read)
    views = [g.LpNormalization(g.Reshape(x[0], [-1, shape.views, shape.view_size])) for x in (a, b)]
    learned = g.MatMul(g.Transpose(views[0], perm=[1, 0, 2]), g.Transpose(views[1], perm=[1, 2, 0]))
    cosines = g.Concat(cosines, learned, axis=0)
    sharp = g.Mul(cosines, np.exp(w["sharpness"])[:, None, None])
    x = g.Concat(cosines, g.Softmax(sharp, axis=1), g.Softmax(sharp, axis=2), surface, axis=0)
    x = linear(g.Transpose(x, perm=[1, 2, 0]), "enter")
    quarter = np.float32(0.25)
    rows = g.Unsqueeze(g.Add(g.Mul(a[1], quarter), w["styles"][0]), [1])
    products = g.Mul(g.Unsqueeze(g.Mul(a[3], quarter), [1]), b[3])
    x = g.Unsqueeze(g.Add(g.Add(g.Add(x, rows), g.Mul(b[2], quarter)), products), [0])
    for k, d in enumerate(shape.dilations):
        name = f"blocks.{k}"
        y = g.Relu(g.LayerNormalization(x, w[f"{name}.norm.weight"], w[f"{name}.norm.bias"]))
        kernel = w[f"{name}.near.weight"], w[f"{name}.near.bias"]
        near = g.Conv(g.Transpose(y, perm=[0, 3, 1, 2]), *kernel, pads=[d] * 4, dilations=[d, d])
        near = g.Add(
            g.Transpose(near, perm=[0, 2, 3, 1]), linear(g.ReduceMax(y, axes=[2]), f"{name}.row")
        )
        near = g.Add(near, linear(g.ReduceMax(y, axes=[1]), f"{name}.column"))
        x = g.Add(x, linear(g.Relu(near), f"{name}.out"))
    return g.Squeeze(linear(x, "leave"), [0])
