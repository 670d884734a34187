"""Vectors of phrases and sentences, in any language. Only this file knows which encoder it is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.language.checkpoints import Checkpoint
from aligncombo.runtime.networks import Graph, Network

_NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_ADVICE = "Or use --preset fast, which needs no encoder"
_GRAPH_VERSION = 2
_WINDOW = 126
"""With its two marks, the most pieces that the encoder was trained on."""
_BATCH_PIECES = 192


class Encoder:
    """Gives each text a row of length 1, which does not depend on the other texts."""

    def __init__(self) -> None:
        files = Checkpoint(_NAME, _REVISION, _ADVICE)
        self.width = int(files.config["hidden_size"])
        self._tokenizer, weights = files.tokenizer, files.weights
        self._first, self._last = self._tokenizer.encode("").ids
        self._pieces = weights["embeddings.word_embeddings.weight"]
        self._places = (
            weights["embeddings.position_embeddings.weight"]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._network = Network("vectors", (_GRAPH_VERSION, _REVISION), partial(_graph, files))

    def __call__(self, texts: Sequence[str]) -> Floats32:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        by_length = defaultdict(list)
        for text, row in rows.items():
            for ids in self._windows(text):
                by_length[len(ids)].append((row, ids))
        sums = np.zeros((len(rows), self.width), np.float32)
        # A batch holds windows of one length, so nothing is padded.
        for length, windows in sorted(by_length.items()):
            size = max(1, _BATCH_PIECES // length)
            for start in range(0, len(windows), size):
                owners, batch = zip(*windows[start : start + size], strict=True)
                pieces = self._pieces[np.array(batch)] + self._places[:length]
                np.add.at(sums, list(owners), self._network(pieces=pieces))
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums[[rows[text] for text in texts]]

    def _windows(self, text: str) -> Iterator[list[int]]:
        """A long text goes through in even parts, whose vectors are added up."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        parts = max(1, -(-len(ids) // _WINDOW))
        for k in range(parts):
            own = ids[k * len(ids) // parts : (k + 1) * len(ids) // parts]
            yield [self._first, *own, self._last]


@cache
def encoder() -> Encoder:
    return Encoder()


def _graph(files: Checkpoint, g: Graph) -> str:
    """From texts × pieces × width to the sum of each text's last layer."""
    weights, config = files.weights, files.config
    middle = np.uint8(128)

    def norm(x: str, name: str) -> str:
        scaling = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return str(g.LayerNormalization(x, *scaling, epsilon=config["layer_norm_eps"]))

    def linear(x: str, *names: str) -> str:
        """In int8 with a scale for each piece, so that a batch's texts leave each other alone."""
        weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([weights[f"{name}.bias"] for name in names])
        # Seven bits: with eight, the 16-bit sums of processors without VNNI overflow.
        scales = np.abs(weight).max(1).clip(1e-8) / np.float32(63)
        rounded = np.rint(weight.T / scales).astype(np.int8)
        sizes = g.Max(g.ReduceMax(g.Abs(x), axes=[2]), np.float32(1e-6))
        step = np.float32(1 / 127)
        codes = g.QuantizeLinear(g.Mul(x, g.Reciprocal(sizes)), step, middle)
        products = g.Cast(g.MatMulInteger(codes, rounded, middle), to=1)
        return str(g.Add(g.Mul(g.Mul(products, scales * step), sizes), bias))

    x = norm(g.input("pieces", ["texts", "n", config["hidden_size"]]), "embeddings")
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        joined = linear(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        parts = g.Split(joined, axis=2, outputs=3)
        mixed = g.MultiHeadAttention(*parts, num_heads=config["num_attention_heads"])
        mixed = linear(mixed, f"{name}.attention.output.dense")
        x = norm(g.Add(mixed, x), f"{name}.attention.output")
        inner = g.Gelu(linear(x, f"{name}.intermediate.dense"))
        x = norm(g.Add(linear(inner, f"{name}.output.dense"), x), f"{name}.output")
    return str(g.ReduceSum(x, [1], keepdims=0))
