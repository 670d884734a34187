"""Trains a DeBERTa of `transformers` on a CPU, whole or through LoRA adapters."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo_neural.torch_encoder import Adapters

torch.set_flush_denormal(True)


def mixed_precision() -> torch.autocast:
    """Five times as fast, on a processor that has bfloat16."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def load(files: Checkpoint, kind: str = "AutoModel") -> Any:
    """It skips the relative places that are further apart than its input is long."""
    import transformers

    def trim(attention: Any, given: Any, named: Any) -> tuple[Any, Any]:
        table, middle = named["rel_embeddings"], len(named["rel_embeddings"]) // 2
        attention.pos_ebd_size = span = min(middle, given[0].shape[1])
        return given, named | {"rel_embeddings": table[middle - span : middle + span]}

    model_class = getattr(transformers, kind)
    model = model_class.from_pretrained(files.folder, attention_probs_dropout_prob=0.0)
    for module in model.modules():
        if hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(trim, with_kwargs=True)
    return model


def entailment_logits(model: Any, pieces: Sequence[Sequence[int]]) -> Tensor:
    """For each sequence of ids, the log odds of a classifier's class `entailment`."""
    ids = rnn.pad_sequence(list(map(torch.tensor, pieces)), batch_first=True)
    with mixed_precision():
        logits = model(ids, attention_mask=(ids > 0).long()).logits.float()
    holds = torch.arange(3) == model.config.label2id["entailment"]
    return logits @ holds.float() - (logits - 1e4 * holds).logsumexp(1)


class Tapped(nn.Module):
    """A frozen model that is called as a `TorchEncoder` is."""

    def __init__(self, files: Checkpoint, taps: Sequence[int]) -> None:
        super().__init__()
        self.model, self._taps = load(files).requires_grad_(False), taps

    def forward(self, ids: Tensor) -> Tensor:
        real = (ids >= 0).long()
        output = self.model(ids.clamp(min=0), attention_mask=real, output_hidden_states=True)
        return torch.cat([output.hidden_states[tap] for tap in self._taps], -1)


def attach(model: nn.Module, rank: int, skip: tuple[str, ...] = ()) -> tuple[list[str], Adapters]:
    """Give each linear map an adapter, unless its name starts with one of `skip`.

    The names are those of the maps, in the adapters' order.
    """
    linear = ((name, part) for name, part in model.named_modules() if isinstance(part, nn.Linear))
    maps = {name: part for name, part in linear if not name.startswith(skip)}
    adapters = Adapters([part.weight for part in maps.values()], rank)
    for k, part in enumerate(maps.values()):
        part.register_forward_hook(lambda _, inputs, output, k=k: adapters(k, inputs[0], output))
    return [name.removeprefix("deberta.") for name in maps], adapters


def named_arrays(names: Sequence[str], adapters: Adapters) -> dict[str, Any]:
    arrays = {}
    for name, up, down in zip(names, adapters.up, adapters.down, strict=True):
        arrays[f"{name}.up"] = up.detach().half().numpy()
        arrays[f"{name}.down"] = down.detach().half().numpy()
    return arrays
