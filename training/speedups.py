"""What makes training an encoder faster on a CPU."""

from typing import Any

import torch
from torch import nn

torch.set_flush_denormal(True)


def mixed_precision() -> torch.autocast:
    """Five times as fast, on a processor that has bfloat16."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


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
