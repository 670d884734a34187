"""Gradient descent for whole encoders."""

from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import Tensor, nn

torch.set_flush_denormal(True)


def mixed_precision() -> torch.autocast:
    """Five times as fast, on a processor that has bfloat16."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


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


def trim_distances(model: nn.Module) -> None:
    """Spare a DeBERTa the work on relative places that are further apart than its input is long."""

    def trim(attention: Any, given: Any, named: Any) -> tuple[Any, Any]:
        middle = len(named["rel_embeddings"]) // 2
        attention.pos_ebd_size = span = min(middle, given[0].shape[1])
        return given, named | {
            "rel_embeddings": named["rel_embeddings"][middle - span : middle + span]
        }

    for module in model.modules():
        if hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(trim, with_kwargs=True)
