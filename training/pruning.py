"""Narrows an encoder's layers, by removing heads of attention and feed-forward neurons.

Layer by layer, those that the others can best stand in for are removed, and the output matrix is
refitted by least squares to give what the whole encoder gave (as in ZipLM, Kurtic et al. 2023).
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from aligncombo.core.arrays import Floats32
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import LINEARS, Arrays, Shape

_STEP = 64


class _Half:
    """The attention or the feed-forward half of a layer: maps that lead in, and one out."""

    def __init__(self, weights: Mapping[str, Floats32], layer: int, head_size: int | None) -> None:
        parts = LINEARS[:4] if head_size else LINEARS[4:]
        self._names = [f"encoder.layer.{layer}.{part}" for part in parts]
        *self._ins, self._out, self._norm = (
            (torch.tensor(weights[f"{name}.weight"]), torch.tensor(weights[f"{name}.bias"]))
            for name in (*self._names, self._names[-1].replace("dense", "LayerNorm"))
        )
        self._unit = head_size or 1

    def _active(self, x: Tensor, lengths: list[int]) -> Tensor:
        maps = [functional.linear(x, *both) for both in self._ins]
        if len(maps) == 1:
            return functional.gelu(maps[0])
        parts = (m.unflatten(1, (-1, self._unit)).transpose(0, 1).split(lengths, 1) for m in maps)
        mixed = torch.cat(list(map(functional.scaled_dot_product_attention, *parts)), 1)
        return mixed.transpose(0, 1).flatten(1)

    def narrow(
        self, whole: Tensor, narrow: Tensor, lengths: list[int], units: int
    ) -> tuple[Tensor, Tensor]:
        """Keep so many heads or neurons. From the two encoders' states before it to those after."""
        whole = whole + functional.linear(self._active(whole, lengths), *self._out)
        active = self._active(narrow, lengths)
        kept, weight, bias = _refit(active, whole - narrow, self._out[0], units, self._unit)
        narrow = narrow + functional.linear(active[:, kept], weight, bias)
        self._ins, self._out = [(w[kept], b[kept]) for w, b in self._ins], (weight, bias)
        whole, narrow = (
            functional.layer_norm(x, x.shape[1:], *self._norm, 1e-12) for x in (whole, narrow)
        )
        return whole, narrow

    def arrays(self) -> Arrays:
        return {
            f"{name}.{part}": tensor.numpy()
            for name, both in zip(self._names, (*self._ins, self._out), strict=True)
            for part, tensor in zip(("weight", "bias"), both, strict=True)
        }


def prune(
    weights: Mapping[str, Floats32],
    pieces: Pieces,
    sentences: Sequence[Sequence[str]],
    shape: Shape,
    sizes: Sequence[tuple[int, int]],
) -> Arrays:
    """The new linear maps. `sizes` has the heads and the neurons that each layer keeps."""
    split = [pieces.of_sentence(words)[0] for words in sentences]
    lengths = list(map(len, split))
    table = {k.split(".", 1)[1]: torch.tensor(weights[k]) for k in weights if "embeddings" in k}
    x = table["word_embeddings.weight"][[k for ids in split for k in ids]]
    x += table["position_embeddings.weight"][[k for n in lengths for k in range(n)]]
    x += table["token_type_embeddings.weight"][0]
    norm = table["LayerNorm.weight"], table["LayerNorm.bias"]
    whole = narrow = functional.layer_norm(x, x.shape[1:], *norm, 1e-12)
    found: Arrays = {}
    for layer, both in enumerate(sizes):
        for head_size, units in zip((x.shape[1] // shape.heads, None), both, strict=True):
            half = _Half(weights, layer, head_size)
            whole, narrow = half.narrow(whole, narrow, lengths, units)
            found |= half.arrays()
    return found


def _refit(
    active: Tensor, wanted: Tensor, old: Tensor, units: int, unit: int
) -> tuple[Tensor, Tensor, Tensor]:
    mean = active.mean(0)
    centred = active - mean
    gram = (centred.T @ centred).double()
    # The pull toward the old weights protects what the sample never activates.
    ridge = 0.05 * gram.diag().mean()
    gram += ridge * torch.eye(len(gram))
    cross = (centred.T @ wanted).double() + ridge * old.T
    groups = torch.arange(len(gram)).view(-1, unit)
    while True:
        kept, count = groups.flatten(), len(groups)
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(gram[kept][:, kept]))
        weight = inverse @ cross[kept]
        if count <= units:
            return kept, weight.T.float(), wanted.mean(0) - mean[kept] @ weight.float()
        blocks = inverse.reshape(count, unit, count, unit).diagonal(0, 0, 2).permute(2, 0, 1)
        rows = weight.reshape(count, unit, -1)
        losses = (rows * torch.linalg.solve(blocks, rows)).sum((1, 2))
        staying = max(units, count - (_STEP if unit == 1 else 1))
        groups = groups[losses.argsort(descending=True)[:staying].sort().values]
