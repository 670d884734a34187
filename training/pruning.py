"""Narrows an encoder's layers, by removing heads of attention and feed-forward neurons.

Layer by layer, those that the others can best stand in for are removed, and the output matrix is
refitted by least squares to give what the whole encoder gave (as in ZipLM, Kurtic et al. 2023).
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from aligncombo_neural.shape import Arrays
from aligncombo_neural.torch_encoder import TorchEncoder, half_of

_STEP = 64


def prune(
    encoder: TorchEncoder, sequences: Sequence[Sequence[int]], heads: int, neurons: int
) -> Arrays:
    """The new linear maps, with so many heads and neurons in each layer."""
    lengths, weights = list(map(len, sequences)), encoder.weights

    def active(states: Tensor, half: int) -> Tensor:
        own = ((x, torch.ones(1, len(x), dtype=torch.bool)) for x in states.split(lengths))
        return torch.cat([encoder.active(x, half, real) for x, real in own])

    whole = narrow = torch.cat([encoder.embedded(torch.tensor([ids])) for ids in sequences])
    found = {}
    for half in range(2 * encoder.shape.layers):
        maps, end = half_of(half)
        units, unit = (neurons, 1) if half % 2 else (heads, encoder.head_size)
        whole = whole + encoder.linear(active(whole, half), f"{end}.dense")
        inputs, old = active(narrow, half), weights[f"{end}.dense.weight"]
        kept, weight, bias = _refit(inputs, whole - narrow, old, units, unit)
        narrow = narrow + functional.linear(inputs[:, kept], weight, bias)
        whole, narrow = encoder.norm(whole, end), encoder.norm(narrow, end)
        found[f"{end}.dense.weight"], found[f"{end}.dense.bias"] = weight, bias
        for name in (f"{linear}.{part}" for linear in maps for part in ("weight", "bias")):
            found[name] = weights[name][kept]
    return {name: tensor.numpy() for name, tensor in found.items()}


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
