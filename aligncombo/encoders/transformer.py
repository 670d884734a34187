"""A transformer encoder as an ONNX graph: BERT, RoBERTa and their kin, or DeBERTa."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from aligncombo.core.arrays import Floats32, Ints
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.networks import Graph

VERSION = 1
"""Graphs are cached, so this changes whenever they do."""


@dataclass(frozen=True)
class Setup:
    """How a checkpoint is run."""

    taps: tuple[int, ...] = ()
    """The layers to give, or else the last. 0 is the embeddings. Later layers are not run."""
    classify: bool = False
    """Give the logits of a DeBERTa's classifier in place of vectors."""
    int8: bool = True
    adapters: Mapping[str, Floats32] = field(default_factory=dict)
    """LoRA matrices, named after their linear maps with `.up` and `.down`."""
    tuned: Mapping[str, Floats32] = field(default_factory=dict)
    """Arrays that replace the checkpoint's, and may have fewer heads or neurons.

    A map's name with `.range` gives the lowest and highest input, which makes int8 faster.
    """
    left_out: tuple[int, ...] = ()
    """The halves of layers that are not run: twice a layer's number, plus 1 for its second half."""
    first_position: int | None = None
    """The row of the first piece's position vector, if not the one that the checkpoint uses."""


class Transformer:
    """Adds an encoder's operators to a graph. Its input is sequences × pieces × width."""

    def __init__(self, graph: Graph, files: Checkpoint, setup: Setup) -> None:
        self._graph, self._files, self._setup = graph, files, setup
        self._weights = ChainMap[str, Any](setup.tuned, files.weights)  # type: ignore[arg-type]
        self._width = files.config["hidden_size"]
        self._head_size = self._width // files.config["num_attention_heads"]

    def output(self) -> str:
        """Sequences × pieces × (taps × width); or, if it classifies, sequences × labels."""
        g, setup = self._graph, self._setup
        taps = setup.taps or (self._files.config["num_hidden_layers"],)
        x = self._norm(g.input("pieces", ["sequences", "n", self._width]), "embeddings")
        states = [x]
        for layer in range(max(taps)):
            name = f"encoder.layer.{layer}"
            if 2 * layer not in setup.left_out:
                mixed = self._attention(x, f"{name}.attention.self")
                if setup.classify and layer == max(taps) - 1:
                    # Only the first piece is read. A second stays, since a product with one row
                    # is added up in another order, and a result would then depend on its batch.
                    x, mixed = (g.Gather(rows, [0, 1], axis=1) for rows in (x, mixed))
                mixed = self._linear(mixed, f"{name}.attention.output.dense")
                x = self._norm(g.Add(mixed, x), f"{name}.attention.output")
            if 2 * layer + 1 not in setup.left_out:
                inner = g.Gelu(self._linear(x, f"{name}.intermediate.dense"))
                inner = self._linear(inner, f"{name}.output.dense")
                x = self._norm(g.Add(inner, x), f"{name}.output")
            states.append(x)
        if setup.classify:
            pooled = g.Gelu(g.linear(x, *self._parameters("pooler.dense")))
            return str(g.Gather(g.linear(pooled, *self._parameters("classifier")), 0, axis=1))
        return str(g.Concat(*(states[tap] for tap in taps), axis=2))

    def _parameters(self, name: str) -> tuple[Floats32, Floats32]:
        """A weight with its adapter added in, and a bias."""
        weight, adapters = self._weights[f"{name}.weight"], self._setup.adapters
        if f"{name}.up" in adapters:
            up, down = (adapters[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            weight = weight + up @ down
        return weight, self._weights[f"{name}.bias"]

    def _linear(self, x: str, *names: str) -> str:
        """The outputs of these maps of one input, joined."""
        weights, biases = zip(*map(self._parameters, names), strict=True)
        # The checkpoint's own ranges do not hold for other layers.
        limits = (self._setup.tuned or self._files.weights).get(f"{names[0]}.range")
        weight, bias = np.concatenate(weights), np.concatenate(biases)
        return self._graph.linear(x, weight, bias, self._setup.int8, limits)

    def _norm(self, x: str, name: str) -> str:
        scaling = self._parameters(f"{name}.LayerNorm")
        epsilon = self._files.config.get("layer_norm_eps", 1e-12)
        return str(self._graph.LayerNormalization(x, *scaling, epsilon=epsilon))

    def _attention(self, x: str, name: str) -> str:
        g, suffix = self._graph, "_proj" if self._files.is_deberta else ""
        maps = [f"{name}.{part}{suffix}" for part in ("query", "key", "value")]
        heads = len(self._weights[f"{maps[0]}.bias"]) // self._head_size
        query, key, value = g.Split(self._linear(x, *maps), axis=2, outputs=3)
        if not self._files.is_deberta:
            return str(g.MultiHeadAttention(query, key, value, num_heads=heads))
        # Each query also meets its key's relative place, and each key its query's.
        scale = (3 * self._head_size) ** -0.5
        of_queries = self._meeting_places(query, maps[1], "places", scale)
        of_keys = self._meeting_places(key, maps[0], "turned", scale)
        bias = g.Add(of_queries, g.Transpose(of_keys, perm=[0, 1, 3, 2]))
        inputs = query, key, value, "", "", bias
        return str(g.MultiHeadAttention(*inputs, num_heads=heads, scale=scale))

    def _meeting_places(self, x: str, other_map: str, places: str, scale: float) -> str:
        """Sequences × heads × n × n: each vector's product with that of each relative place."""
        g, relative = self._graph, self._weights["encoder.rel_embeddings.weight"]
        gain, shift = self._parameters("encoder.LayerNorm")
        centred = relative - relative.mean(1, keepdims=True)
        normed = centred / np.sqrt(centred.var(1, keepdims=True) + 1e-7) * gain + shift
        weight, bias = self._parameters(other_map)
        table = (normed @ weight.T + bias) * np.float32(scale)
        table = table.reshape(len(table), -1, self._head_size).transpose(1, 2, 0)
        low, high = (g.input(name, [1], "int64") for name in ("low", "high"))
        by_head = g.Transpose(g.Reshape(x, [0, 0, -1, self._head_size]), perm=[0, 2, 1, 3])
        products = g.MatMul(by_head, g.Slice(table, low, high, [2]))
        picked = g.input(places, ["sequences", "heads", "n", "n"], "int64")
        return str(g.GatherElements(products, picked, axis=3))


def relative_places(config: Mapping[str, Any], count: int, length: int) -> dict[str, Ints]:
    """DeBERTa's other inputs: the rows of its table that are in reach, and one for each cell."""
    span, reach = config["position_buckets"], config["max_position_embeddings"]
    # Distances count exactly up to half the span, and logarithmically beyond it.
    distances, half = np.arange(1 - length, length), span // 2
    far = np.log(np.abs(distances).clip(half) / half) / np.log((reach - 1) / half)
    buckets = distances.clip(-half, half) + np.sign(distances) * np.ceil(far * (half - 1))
    rows = (buckets.astype(np.int64) + span).clip(0, 2 * span - 1)
    places = (rows - rows[0])[np.arange(length)[:, None] - np.arange(length) + length - 1]
    repeats = count, config["num_attention_heads"], 1, 1
    return {
        "low": rows[:1],
        "high": rows[-1:] + 1,
        "places": np.tile(places, repeats),
        "turned": np.tile(places.T, repeats),
    }
