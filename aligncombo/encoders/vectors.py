"""Vectors of phrases and sentences, in any language. Only this file knows which encoder it is."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import warn
from aligncombo.encoders import compact
from aligncombo.encoders.checkpoints import SHIPPED, Checkpoint
from aligncombo.encoders.networks import Graph, Network, seven_bits
from aligncombo.language.languages import DEFAULT, language

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_ADVICE = "Or use --preset fast, which needs no encoder"
_GRAPH_VERSION = 3
_WINDOW = 126
"""With its two marks, the most pieces that the encoder was trained on."""
_BATCH_PIECES = 192
Linear = Callable[[str, Sequence[str]], str]
"""Adds the named linear maps of one input to a graph, and gives their outputs, joined."""


class Encoder:
    """Gives each text a row of length 1, which does not depend on the other texts."""

    def __init__(self, name: str) -> None:
        self._files = files = Checkpoint(name, REVISION, _ADVICE)
        self.width = int(files.config["hidden_size"])
        self._first, self._last = files.tokenizer.encode("").ids
        self._places, self._has_warned = places(files), False
        linear = _fixed_linear if name == SHIPPED else scaled_linear
        self._network = Network(
            "vectors",
            (_GRAPH_VERSION, REVISION, files.config),
            lambda g: summed_states(g, files, partial(linear, g, files)),
        )

    def __call__(self, texts: Sequence[str]) -> Floats32:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = self._encoded(list(rows))
        shares = np.zeros(len(rows))
        for text, row in rows.items():
            # The encoder takes all that it cannot read for one and the same word.
            if runs := self._files.unreadable(text):
                letters = sum(map(len, runs))
                shares[row] = share = letters / (letters + _count_other_letters(text))
                mixed = (1 - share) * vectors[row] + share * _spelling(runs, self.width)
                vectors[row] = mixed / np.linalg.norm(mixed)
        if shares.sum() > len(rows) / 2 and not self._has_warned:
            self._has_warned = True
            warn("text in this script is compared by its spelling alone; give its --lang")
        return vectors[[rows[text] for text in texts]]

    def _encoded(self, texts: Sequence[str]) -> Floats32:
        by_length = defaultdict(list)
        for row, text in enumerate(texts):
            for ids in self._windows(text):
                by_length[len(ids)].append((row, ids))
        sums = np.zeros((len(texts), self.width), np.float32)
        # A batch holds windows of one length, so nothing is padded.
        for length, windows in sorted(by_length.items()):
            size = max(1, _BATCH_PIECES // length)
            for start in range(0, len(windows), size):
                owners, batch = zip(*windows[start : start + size], strict=True)
                pieces = self._files.piece_vectors(batch) + self._places[:length]
                np.add.at(sums, list(owners), self._network(pieces=pieces))
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums

    def _windows(self, text: str) -> Iterator[list[int]]:
        """A long text goes through in even parts, whose vectors are added up."""
        ids = self._files.tokenizer.encode(text, add_special_tokens=False).ids
        parts = max(1, -(-len(ids) // _WINDOW))
        for k in range(parts):
            own = ids[k * len(ids) // parts : (k + 1) * len(ids) // parts]
            yield [self._first, *own, self._last]


def encoder(lang: str = DEFAULT) -> Encoder:
    """The shipped one for the languages that it was cut down to, or else the download."""
    return _encoder(SHIPPED if language(lang).code in compact.LANGUAGES else MULTILINGUAL)


@cache
def _encoder(name: str) -> Encoder:
    return Encoder(name)


def _count_other_letters(text: str) -> int:
    return sum(map(str.isalnum, compact.FOREIGN.sub("", text)))


def _spelling(runs: Sequence[str], width: int) -> Floats32:
    """The sum of a random direction for each three letters, so that only shared ones count."""
    marked = [f" {run.casefold()} " for run in runs]
    trigrams = {run[k : k + 3] for run in marked for k in range(len(run) - 2)}
    hashes = b"".join(hashlib.shake_128(each.encode()).digest(width) for each in trigrams)
    total = (np.frombuffer(hashes, np.uint8).reshape(-1, width) - 127.5).sum(0)
    return np.asarray(total / np.linalg.norm(total), np.float32)


def places(files: Checkpoint) -> Floats32:
    """What is added to a piece's vector at each position."""
    first_segment = files.weights["embeddings.token_type_embeddings.weight"][0]
    return np.asarray(files.weights["embeddings.position_embeddings.weight"] + first_segment)


def summed_states(g: Graph, files: Checkpoint, linear: Linear) -> str:
    """From texts × pieces × width to the sum of each text's last layer."""
    weights, config = files.weights, files.config

    def norm(x: str, name: str) -> str:
        scaling = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return str(g.LayerNormalization(x, *scaling, epsilon=config["layer_norm_eps"]))

    x = norm(g.input("pieces", ["texts", "n", config["hidden_size"]]), "embeddings")
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        joined = linear(x, [f"{name}.attention.self.{part}" for part in ("query", "key", "value")])
        parts = g.Split(joined, axis=2, outputs=3)
        mixed = g.MultiHeadAttention(*parts, num_heads=config["num_attention_heads"])
        mixed = linear(mixed, [f"{name}.attention.output.dense"])
        x = norm(g.Add(mixed, x), f"{name}.attention.output")
        inner = g.Gelu(linear(x, [f"{name}.intermediate.dense"]))
        x = norm(g.Add(linear(inner, [f"{name}.output.dense"]), x), f"{name}.output")
    return str(g.ReduceSum(x, [1], keepdims=0))


def _fixed_linear(g: Graph, files: Checkpoint, x: str, names: Sequence[str]) -> str:
    """In int8, with the scales that were measured for the shipped encoder."""
    stored = compact.Weights(files.folder)
    maps = [stored.rounded(f"{name}.weight") for name in names]
    codes = np.concatenate([each.codes for each in maps])
    scales = np.concatenate([each.scales for each in maps])
    bias = np.concatenate([files.weights[f"{name}.bias"] for name in names])
    one, zero = np.float32(1), maps[0].zero
    rounded = g.QuantizeLinear(g.Mul(x, maps[0].gains), one, zero)
    return str(g.MatMulIntegerToFloat(rounded, codes.T, one, scales, zero, "", bias))


def scaled_linear(g: Graph, files: Checkpoint, x: str, names: Sequence[str]) -> str:
    """In int8 with a scale for each piece, which is slower and suits any language."""
    weight = np.concatenate([files.weights[f"{name}.weight"] for name in names])
    bias = np.concatenate([files.weights[f"{name}.bias"] for name in names])
    codes, scales = seven_bits(weight)
    sizes = g.Max(g.ReduceMax(g.Abs(x), axes=[2]), np.float32(1e-6))
    step, middle = np.float32(1 / 127), np.uint8(128)
    rounded = g.QuantizeLinear(g.Mul(x, g.Reciprocal(sizes)), step, middle)
    products = g.MatMulIntegerToFloat(rounded, codes.T, step, scales, middle)
    return str(g.Add(g.Mul(products, sizes), bias))
