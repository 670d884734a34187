"""A small DeBERTa encoder that was trained for entailment, on onnxruntime."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.core.labels import labels_of
from aligncombo.language.checkpoints import Checkpoint
from aligncombo.runtime.networks import Graph, Network
from aligncombo.storage.models import SHIPPED

ENCODER = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_ADVICE = "Pass it as --encoder FOLDER; or use --method init+wn+dep, which needs no encoder"
ADAPTERS = SHIPPED / "paraphrase" / "corrections.npz"
_CHECKSUM = 1172224363
_GRAPH_VERSION = 1
_WINDOW = 250


class EntailmentEncoder:
    """Gives a pair's logits of entailment, neutrality and contradiction.

    If `adapted`, LoRA adapters make the first of them stand for a paraphrase.
    """

    def __init__(self, folder: str | None, adapted: bool = False) -> None:
        self._files = files = Checkpoint(folder or ENCODER, REVISION, _ADVICE)
        if files.checksum("encoder.rel_embeddings.weight") != _CHECKSUM:
            raise AligncomboError(f"{folder} holds another encoder than {ENCODER}")
        adapters = dict(np.load(ADAPTERS)) if adapted else {}
        self.seen = frozenset(adapters.pop("seen", np.zeros(0)).tolist())
        key = _GRAPH_VERSION, *adapters.values()
        self._network = Network("entailment", key, partial(_graph, files, adapters))
        self._first, self._separator = files.tokenizer.encode("").ids

    def __call__(self, premise: str, hypothesis: str) -> Floats32:
        """A long hypothesis goes through in parts, and the least entailed part speaks for it."""
        encode = partial(self._files.tokenizer.encode, add_special_tokens=False)
        text, claim = (np.array(encode(side).ids, int) for side in (premise, hypothesis))
        if len(text) + len(claim) <= 2 * _WINDOW:
            return self._run(text, claim)
        parts = np.array_split(claim, 1 + len(claim) // _WINDOW)
        return min((self._run(_likest(text, p), p) for p in parts), key=lambda v: v[0])

    def _run(self, text: NDArray[np.int64], claim: NDArray[np.int64]) -> Floats32:
        ids = np.r_[self._first, text, self._separator, claim, self._separator]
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
        )[0]


def _likest(text: NDArray[np.int64], claim: NDArray[np.int64]) -> NDArray[np.int64]:
    """The window of the text that shares the most pieces with the claim."""
    size = 2 * _WINDOW - len(claim)
    if len(text) <= size:
        return text
    rarity = np.isin(text, claim) / np.bincount(text)[text]
    start = np.convolve(rarity, np.ones(size), "valid").argmax()
    return text[start : start + size]


def _graph(files: Checkpoint, adapters: dict[str, Floats32], g: Graph) -> str:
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

    def row_by_row(x: str, weight: Floats32, bias: Floats32) -> str:
        """A few pieces have huge values here, which one int8 scale for all would be spent on."""
        sizes = g.Max(g.ReduceMax(g.Abs(x), axes=[1]), np.float32(1e-6))
        return str(g.Add(g.Mul(g.linear(g.Div(x, sizes), weight, 0 * bias, True), sizes), bias))

    relative, (gain, shift) = weights["encoder.rel_embeddings.weight"], both("encoder.LayerNorm")
    relative = relative - relative.mean(1, keepdims=True)
    relative = relative / np.sqrt(relative.var(1, keepdims=True) + 1e-7) * gain + shift
    scale = np.float32((3 * width / heads) ** -0.5)
    x = norm(g.input("pieces", ["n", width]), "embeddings")
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        query, key, value = (
            both(f"{name}.attention.self.{p}_proj") for p in ("query", "key", "value")
        )
        query = query[0] * scale, query[1] * scale
        weight, bias = map(np.concatenate, zip(query, key, value, strict=True))
        q, k, v = g.Split(g.linear(x, weight, bias, int8=True), axis=1, outputs=3)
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
        if layer == config["num_hidden_layers"] - 1:  # only the first piece is read
            x, mixed = (g.Gather(rows, [0]) for rows in (x, mixed))
        mixed = g.linear(mixed, *both(f"{name}.attention.output.dense"), int8=True)
        x = norm(g.Add(mixed, x), f"{name}.attention.output")
        inner = g.Gelu(g.linear(x, *both(f"{name}.intermediate.dense"), int8=True))
        x = norm(g.Add(row_by_row(inner, *both(f"{name}.output.dense")), x), f"{name}.output")
    logits = g.linear(g.Gelu(g.linear(x, *both("pooler.dense"))), *both("classifier"))
    order = [config["label2id"][label] for label in labels_of("entailment", 3)]
    return str(g.Gather(logits, order, axis=1))
