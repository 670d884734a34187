"""Narrows the encoder's feed-forward layers, which are two thirds of its work.

Layer by layer, the neurons that the others can best stand in for are removed, and the output
matrix is refitted by least squares to give what the whole encoder gave.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from aligncombo.core.arrays import Floats32
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import LINEARS, Arrays, Shape

_STEP = 64


class _Layer:
    def __init__(self, weights: Mapping[str, Floats32], number: int, shape: Shape) -> None:
        self.name, self._heads = f"encoder.layer.{number}", shape.heads
        own = {k: v for k, v in weights.items() if k.startswith(f"{self.name}.")}
        self._weights = {k.removeprefix(f"{self.name}."): torch.tensor(v) for k, v in own.items()}

    def get(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, x.shape[1:], *self.get(f"{name}.LayerNorm"), 1e-12)

    def attend(self, x: Tensor, lengths: list[int]) -> tuple[Tensor, Tensor]:
        """The state after attention, and the feed-forward layer's activations."""
        maps = (functional.linear(x, *self.get(name)) for name in LINEARS[:3])
        parts = (m.unflatten(1, (self._heads, -1)).transpose(0, 1).split(lengths, 1) for m in maps)
        mixed = torch.cat(list(map(functional.scaled_dot_product_attention, *parts)), 1)
        x = x + functional.linear(mixed.transpose(0, 1).flatten(1), *self.get(LINEARS[3]))
        x = self.norm(x, "attention.output")
        return x, functional.gelu(functional.linear(x, *self.get(LINEARS[4])))


def prune(
    weights: Mapping[str, Floats32],
    pieces: Pieces,
    sentences: Sequence[Sequence[str]],
    shape: Shape,
    width: int,
) -> Arrays:
    """The new weights and biases of the feed-forward layers."""
    split = [pieces.of_sentence(words)[0] for words in sentences]
    lengths = list(map(len, split))
    table = {
        k.split(".", 1)[1]: torch.from_numpy(v) for k, v in weights.items() if "embeddings" in k
    }
    x = table["word_embeddings.weight"][[k for ids in split for k in ids]]
    x += table["position_embeddings.weight"][[k for n in lengths for k in range(n)]]
    x += table["token_type_embeddings.weight"][0]
    norm = table["LayerNorm.weight"], table["LayerNorm.bias"]
    whole = narrow = functional.layer_norm(x, x.shape[1:], *norm, 1e-12)
    found = {}
    for number in range(shape.layers):
        layer = _Layer(weights, number, shape)
        whole, active = layer.attend(whole, lengths)
        whole = whole + functional.linear(active, *layer.get(LINEARS[5]))
        narrow, active = layer.attend(narrow, lengths)
        kept, weight, bias = _refit(active, whole - narrow, layer.get(LINEARS[5])[0], width)
        narrow = narrow + functional.linear(active[:, kept], weight, bias)
        whole, narrow = layer.norm(whole, "output"), layer.norm(narrow, "output")
        first, second = (f"{layer.name}.{name}" for name in LINEARS[4:])
        for part, refitted in (("weight", weight), ("bias", bias)):
            found[f"{first}.{part}"] = weights[f"{first}.{part}"][kept.numpy()]
            found[f"{second}.{part}"] = refitted.numpy()
    return found


def _refit(
    active: Tensor, wanted: Tensor, old: Tensor, width: int
) -> tuple[Tensor, Tensor, Tensor]:
    mean = active.mean(0)
    centred = active - mean
    gram = (centred.T @ centred).double()
    # The pull toward the old weights protects what the sample never activates.
    ridge = 0.05 * gram.diag().mean()
    gram += ridge * torch.eye(len(gram))
    cross = (centred.T @ wanted).double() + ridge * old.T
    kept = torch.arange(len(gram))
    while True:
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram[kept][:, kept]))
        weight = inverse @ cross[kept]
        if len(kept) <= width:
            return kept, weight.T.float(), wanted.mean(0) - mean[kept] @ weight.float()
        losses = weight.square().sum(1) / inverse.diag()
        kept = kept[losses.argsort(descending=True)[: max(width, len(kept) - _STEP)].sort().values]
