"""A DeBERTa encoder that reads two texts at once, on onnxruntime."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.core.labels import labels_of
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.networks import Graph, Network

_GRAPH_VERSION = 2
_NARROW = 384
"""In a wider encoder, a few pieces have huge values in every layer's input, and not only in one."""


class Deberta:
    """From piece ids to the logits of entailment, neutrality and contradiction.

    With `taps`, it gives those layers' vectors in their place: pieces × (taps × width).
    `adapters` holds LoRA matrices, named after their linear maps with `.up` and `.down`.
    """

    CHECKSUM_ARRAY = "encoder.rel_embeddings.weight"

    def __init__(
        self, files: Checkpoint, adapters: Mapping[str, Floats32], taps: Sequence[int] = ()
    ) -> None:
        self._files = files
        key = _GRAPH_VERSION, files.checksum(self.CHECKSUM_ARRAY), taps, *adapters.values()
        build = partial(_graph, files, adapters, taps)
        self._network = Network("deberta", key, build, may_use_gpu=True)

    def __call__(self, ids: Ints) -> Floats32:
        config, size = self._files.config, len(ids)
        span, reach = config["position_buckets"], config["max_position_embeddings"]
        # Distances count exactly up to half the span, and logarithmically beyond it.
        distances, half = np.arange(1 - size, size), span // 2
        far = np.log(np.abs(distances).clip(half) / half) / np.log((reach - 1) / half)
        buckets = distances.clip(-half, half) + np.sign(distances) * np.ceil(far * (half - 1))
        rows = (buckets.astype(int) + span).clip(0, 2 * span - 1)
        places = (rows - rows[0])[np.arange(size)[:, None] - np.arange(size) + size - 1]
        places = np.broadcast_to(places, (config["num_attention_heads"], size, size))
        return self._network(
            pieces=self._files.weights["embeddings.word_embeddings.weight"][ids],
            low=rows[:1],
            high=rows[-1:] + 1,
            places=places.copy(),
            turned=places.transpose(0, 2, 1).copy(),
        )


def _graph(
    files: Checkpoint, adapters: Mapping[str, Floats32], taps: Sequence[int], g: Graph
) -> str:
    weights, config = files.weights, files.config
    width, heads = config["hidden_size"], config["num_attention_heads"]
    low, high = (g.input(name, [1], "int64") for name in ("low", "high"))
    places, turned = (g.input(name, [heads, "n", "n"], "int64") for name in ("places", "turned"))

    def both(name: str) -> tuple[Floats32, Floats32]:
        weight = weights[f"{name}.weight"]
        if f"{name}.up" in adapters:
            up, down = (adapters[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight = weight + up @ down
        return weight, weights[f"{name}.bias"]

    def norm(x: str, name: str) -> str:
        scaling = both(f"{name}.LayerNorm")
        return str(g.LayerNormalization(x, *scaling, epsilon=config["layer_norm_eps"]))

    def by_head(x: str, *order: int) -> str:
        return str(g.Transpose(g.Reshape(x, [0, heads, -1]), perm=order))

    def all_rows(x: str, weight: Floats32, bias: Floats32) -> str:
        return g.linear(x, weight, bias, int8=True)

    def row_by_row(x: str, weight: Floats32, bias: Floats32) -> str:
        """A few pieces have huge values here, which one int8 scale for all would be spent on."""
        sizes = g.Max(g.ReduceMax(g.Abs(x), axes=[1]), np.float32(1e-6))
        return str(g.Add(g.Mul(g.linear(g.Div(x, sizes), weight, 0 * bias, True), sizes), bias))

    relative, (gain, shift) = weights["encoder.rel_embeddings.weight"], both("encoder.LayerNorm")
    relative = relative - relative.mean(1, keepdims=True)
    relative = relative / np.sqrt(relative.var(1, keepdims=True) + 1e-7) * gain + shift
    scale = np.float32((3 * width / heads) ** -0.5)
    linear = all_rows if width <= _NARROW else row_by_row
    x = norm(g.input("pieces", ["n", width]), "embeddings")
    states = [x]
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        query, key, value = (
            both(f"{name}.attention.self.{p}_proj") for p in ("query", "key", "value")
        )
        query = query[0] * scale, query[1] * scale
        weight, bias = map(np.concatenate, zip(query, key, value, strict=True))
        q, k, v = g.Split(linear(x, weight, bias), axis=1, outputs=3)
        scores = g.MatMul(by_head(q, 1, 0, 2), by_head(k, 1, 2, 0))
        # Each query also meets its key's relative place, and each key its query's.
        for own, (weight, bias), picked in ((q, key, places), (k, query, turned)):
            table = (
                (relative @ weight.T + bias).reshape(len(relative), heads, -1).transpose(1, 2, 0)
            )
            met = g.MatMul(by_head(own, 1, 0, 2), g.Slice(table, low, high, [2]))
            met = g.GatherElements(met, picked, axis=2)
            scores = g.Add(scores, met if picked is places else g.Transpose(met, perm=[0, 2, 1]))
        mixed = g.MatMul(g.Softmax(scores), by_head(v, 1, 0, 2))
        mixed = g.Reshape(g.Transpose(mixed, perm=[1, 0, 2]), [0, -1])
        if layer == config["num_hidden_layers"] - 1 and not taps:  # only the first piece is read
            x, mixed = (g.Gather(rows, [0]) for rows in (x, mixed))
        mixed = all_rows(mixed, *both(f"{name}.attention.output.dense"))
        x = norm(g.Add(mixed, x), f"{name}.attention.output")
        inner = g.Gelu(linear(x, *both(f"{name}.intermediate.dense")))
        x = norm(g.Add(row_by_row(inner, *both(f"{name}.output.dense")), x), f"{name}.output")
        states.append(x)
    if taps:
        return str(g.Concat(*(states[tap] for tap in taps), axis=1))
    logits = g.linear(g.Gelu(g.linear(x, *both("pooler.dense"))), *both("classifier"))
    order = [config["label2id"][label] for label in labels_of("entailment", 3)]
    return str(g.Gather(logits, order, axis=1))
