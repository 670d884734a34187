"""The optimiser loop, for refitting and for the recipes that build the shipped weights."""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn


def optimise(
    rates: Mapping[nn.Module, float],
    losses: Iterable[Tensor],
    steps: int,
    weight_decay: float = 0.05,
    warm_up: float = 0.06,
) -> None:
    """A step for each loss. A module's rate peaks after a share `warm_up`, then falls to zero."""
    groups = [[weight for weight in m.parameters() if weight.requires_grad] for m in rates]
    optimiser = torch.optim.AdamW(
        [{"params": own} for own in groups],
        weight_decay=weight_decay,
        betas=(0.9, 0.98),
        fused=True,
    )
    for step, loss in enumerate(losses, 1):
        rising = step / (warm_up * steps)
        falling = (steps - step + 1) / ((1 - warm_up) * steps)
        for group, peak in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = peak * min(rising, falling, 1)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_([weight for own in groups for weight in own], 1.0)
        optimiser.step()
