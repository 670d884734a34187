"""LoRA adapters for a model of `transformers`."""

from collections.abc import Sequence
from typing import Any

from torch import nn

from aligncombo_neural.network import Adapters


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
