"""Frozen linear maps that run in int8 both ways, which trains adapters about twice as fast.

Each row has its own scale, as in SwitchBack (Wortsman et al. 2023).
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor, nn

from aligncombo.core.arrays import Floats32


@njit(fastmath=True)
def _round_rows(x: Floats32) -> tuple[NDArray[np.int8], Floats32]:
    rounded, scales = np.empty(x.shape, np.int8), np.empty(len(x), np.float32)
    bits = x.view(np.int32)  # whose maximum is vectorised, as that of floats is not
    for i in range(len(x)):
        largest = np.int32(1 << 28)  # a tiny number, for a row of zeros
        for j in range(x.shape[1]):
            largest = max(largest, np.int32(bits[i, j] & 0x7FFFFFFF))
        scales[i] = np.int32(largest).view(np.float32) / np.float32(127)
        factor = np.float32(1) / scales[i]
        for j in range(x.shape[1]):
            rounded[i, j] = np.int32(np.rint(x[i, j] * factor))
    return rounded, scales


@njit(fastmath=True)
def _scale(sums: NDArray[np.int32], rows: Floats32, columns: Floats32, bias: Floats32) -> Floats32:
    scaled = np.empty(sums.shape, np.float32)
    for i in range(len(sums)):
        for j in range(sums.shape[1]):
            scaled[i, j] = np.float32(sums[i, j]) * rows[i] * columns[j] + bias[j]
    return scaled


class _Map:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        rounded, self._scales = _round_rows(weight.contiguous().numpy())
        self._matrix, self._bias = torch.from_numpy(rounded).T.contiguous(), bias.numpy()

    def __call__(self, x: Tensor) -> Tensor:
        rounded, scales = _round_rows(x.detach().flatten(0, -2).contiguous().numpy())
        sums = torch._int_mm(torch.from_numpy(rounded), self._matrix).numpy()
        y = _scale(sums, scales, self._scales, self._bias)
        return torch.from_numpy(y.reshape(*x.shape[:-1], -1))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, there: _Map, back: _Map) -> Tensor:
        context.back = back
        return there(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradient), None, None


def _applied(there: _Map, back: _Map, x: Tensor) -> Tensor:
    y: Tensor = _Linear.apply(x.float(), there, back)
    return y.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else y


def run_in_int8(model: nn.Module) -> None:
    """Only where the processor has VNNI, without which int8 is no faster."""
    if not torch.cpu._is_vnni_supported():
        return
    for linear in (part for part in model.modules() if isinstance(part, nn.Linear)):
        weight = linear.weight.detach()
        maps = _Map(weight, linear.bias.detach()), _Map(weight.T, torch.zeros(weight.shape[1]))
        linear.forward = partial(_applied, *maps)
