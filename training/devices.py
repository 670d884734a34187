"""Gradient descent for whole encoders, on a GPU if there is one."""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
torch.set_float32_matmul_precision("high")
torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for each size


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


def optimise(rates: Mapping[nn.Module, float], losses: Iterable[Tensor], steps: int) -> None:
    """A step for each loss. Each module's rate rises to its peak, and then falls to nothing."""
    groups = [[weight for weight in m.parameters() if weight.requires_grad] for m in rates]
    optimiser = torch.optim.AdamW(
        [{"params": own} for own in groups], weight_decay=0.05, betas=(0.9, 0.98), fused=True
    )
    for step, loss in enumerate(losses, 1):
        ramp = min(step / (0.06 * steps), (steps - step + 1) / (0.94 * steps), 1)
        for group, peak in zip(optimiser.param_groups, rates.values(), strict=True):
            group["lr"] = peak * ramp
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_([weight for own in groups for weight in own], 1.0)
        optimiser.step()
