"""The sizes that the fitting code and the inference graphs share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[np.float32]]
CHECKSUM_ARRAY = "encoder.layer.0.attention.self.query.weight"
"""The array whose checksum tells one encoder from another."""
_ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert", "data2vec-text")
LINEARS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


@dataclass(frozen=True)
class Shape:
    layers: int = 8
    heads: int = 12
    """Of a layer that is as wide as the encoder. A narrowed layer has fewer, of the same size."""
    rank: int = 16
    taps: tuple[int, ...] = (0, 2, 4, 6, 8)
    views: int = 4
    view_size: int = 32
    width: int = 32
    dilations: tuple[int, ...] = (1, 1, 2, 1, 3, 1)
    # The defaults are BERT's, which all heads that were saved without these two were fitted on.
    first_position: int = 0
    epsilon: float = 1e-12
    light: bool = False
    """Whether the head's blocks have no norm, and every second one no rows and columns."""
    left_out: tuple[int, ...] = ()
    """The halves of layers that are not run: twice a layer's number, plus 1 for its second half."""

    @classmethod
    def fitting(cls, config: dict[str, Any]) -> "Shape":
        """The usual shape, cut to fit an encoder that has fewer layers."""
        layers = min(cls.layers, config["num_hidden_layers"])
        taps = tuple(round(layers * k / 4) for k in range(5))
        # RoBERTa and its kin count positions from just after the padding piece's id.
        is_roberta = config.get("model_type") in _ROBERTA_FAMILY
        return cls(
            layers=layers,
            heads=config["num_attention_heads"],
            taps=taps,
            first_position=config.get("pad_token_id", 1) + 1 if is_roberta else 0,
            epsilon=config.get("layer_norm_eps", cls.epsilon),
        )
