"""The encoder and the head as ONNX graphs, built from arrays. `network.py` is their twin."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from aligncombo_neural.checkpoint import Arrays
from aligncombo_neural.shape import LINEARS, Shape

_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}


class _Graph:
    """`graph.Add(a, b)` adds that operator and gives its output. An array becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def _name(self, value: Any) -> str:
        if not isinstance(value, str):
            name = f"c{len(self._constants)}"
            self._constants.append(numpy_helper.from_array(np.array(value, order="C"), name))
            return name
        return value

    def __getattr__(self, operator: str) -> Any:
        def add(*inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
            names = [f"n{len(self._nodes)}.{k}" for k in range(outputs)]
            domain = "com.microsoft" if operator in _FUSED else ""
            given = list(map(self._name, inputs))
            self._nodes.append(
                helper.make_node(operator, given, names, domain=domain, **attributes)
            )
            return names if outputs > 1 else names[0]

        return add

    def finish(self, inputs: dict[str, list[Any]], output: str) -> bytes:
        declared = [
            helper.make_tensor_value_info(k, TensorProto.FLOAT, s) for k, s in inputs.items()
        ]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "aligncombo", declared, [result], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
        )


def encoder_graph(weights: Arrays, adapters: Arrays, shape: Shape, int8: bool) -> bytes:
    """One sentence's piece vectors, and a matrix that pools them → words × (taps × width)."""
    g = _Graph()

    def linear(x: str, layer: int, *parts: int) -> str:
        names = {layer * len(LINEARS) + k: f"encoder.layer.{layer}.{LINEARS[k]}" for k in parts}
        matrices = [
            weights[f"{name}.weight"]
            + (adapters[f"up.{k}"] @ adapters[f"down.{k}"] if adapters else 0)
            for k, name in names.items()
        ]
        matrix = np.concatenate(matrices).T
        bias = np.concatenate([weights[f"{name}.bias"] for name in names.values()])
        if not int8:
            return str(g.Add(g.MatMul(x, matrix), bias))
        # Seven bits: with eight, the 16-bit sums of processors without VNNI overflow.
        scale = np.abs(matrix).max(0).clip(1e-8) / np.float32(63)
        return str(
            g.DynamicQuantizeMatMul(x, np.rint(matrix / scale).astype(np.int8), scale, "", bias)
        )

    def norm(name: str) -> list[Any]:
        return [weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")]

    x = g.LayerNormalization("pieces", *norm("embeddings"), epsilon=1e-12)
    states = [x]
    for layer in range(shape.layers):
        name = f"encoder.layer.{layer}"
        q, k, v = g.Split(linear(x, layer, 0, 1, 2), axis=2, outputs=3)
        mixed = linear(g.MultiHeadAttention(q, k, v, num_heads=shape.heads), layer, 3)
        x = g.LayerNormalization(g.Add(mixed, x), *norm(f"{name}.attention.output"), epsilon=1e-12)
        inner = linear(g.Gelu(linear(x, layer, 4)), layer, 5)
        x = g.LayerNormalization(g.Add(inner, x), *norm(f"{name}.output"), epsilon=1e-12)
        states.append(x)
    words = g.MatMul("pooling", g.Concat(*(states[tap] for tap in shape.taps), axis=2))
    size = len(norm("embeddings")[0])
    return g.finish({"pieces": [1, "pieces", size], "pooling": ["words", "pieces"]}, words)


def heads_graph(heads: list[Arrays], shape: Shape) -> bytes:
    """Two sentences' word vectors and their surface channels → the mean logits, n × m × 3.

    Every second head reads the pair the other way round.
    """
    g = _Graph()
    sides = "source", "target"
    taps = [g.Transpose(g.LpNormalization(side), perm=[1, 0, 2]) for side in sides]
    cosines = g.MatMul(taps[0], g.Transpose(taps[1], perm=[0, 2, 1]))
    read = [g.Flatten(g.Gather(side, [len(shape.taps) // 2, -1], axis=1)) for side in sides]
    grids = cosines, "surface"
    logits = []
    for k, head in enumerate(heads):
        if k % 2:
            turned = (g.Transpose(grid, perm=[0, 2, 1]) for grid in grids)
            logits.append(g.Transpose(_head(g, head, shape, read[::-1], *turned), perm=[1, 0, 2]))
        else:
            logits.append(_head(g, head, shape, read, *grids))
    size = heads[0]["project.weight"].shape[1] // 2
    inputs: dict[str, list[Any]] = {s: [s, len(shape.taps), size] for s in sides}
    return g.finish(inputs | {"surface": ["channels", *sides]}, g.Mean(*logits))


def _head(g: _Graph, w: Arrays, shape: Shape, read: list[str], cosines: str, surface: str) -> Any:
    def linear(x: str, name: str) -> Any:
        return g.Add(g.MatMul(x, w[f"{name}.weight"].T), w[f"{name}.bias"])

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
