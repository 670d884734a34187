"""A pretrained encoder that runs: from piece ids to vectors, or to a classifier's logits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aligncombo.core.arrays import Floats32
from aligncombo.core.errors import AligncomboError
from aligncombo.encoders import transformer
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.networks import Network
from aligncombo.encoders.transformer import Setup, Transformer

_BATCH_PIECES = 200
_ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert", "data2vec-text")
_SEGMENTS = "embeddings.token_type_embeddings.weight"


class Encoder(Checkpoint):
    """A BERT, RoBERTa, XLM-R, CamemBERT or DeBERTa-v3, run where `--device` says, without torch.

        encoder = Encoder("sentence-transformers/LaBSE", layers=6).using(taps=(6,))
        (vectors,) = encoder([encoder.tokenizer.encode("A red car").ids])

    `name` is on the model hub, a folder, or `shipped`: a compact multilingual MiniLM for English
    and French. `advice` ends the error if it cannot be fetched. With `layers`, only that many
    are fetched, and the piece vectors are kept in six bits.
    """

    _setup = Setup()

    def using(self, **settings: Any) -> "Encoder":
        """A copy that runs with these settings, which are the fields of `Setup`.

        They are `taps`, `classify`, `int8`, `adapters`, `tuned`, `left_out` and `first_position`.
        """
        other = object.__new__(type(self))
        made = "_network", "_positions"
        vars(other).update({name: value for name, value in vars(self).items() if name not in made})
        other._setup = replace(self._setup, **settings)
        other._check()
        return other

    def __call__(
        self, sequences: Sequence[Sequence[int]], added: Sequence[Floats32] | None = None
    ) -> list[Floats32]:
        """For each sequence of ids, pieces × (taps × width); or, with `classify`, its logits.

        The ids include the tokenizer's marks. No result depends on the other sequences.
        `added` has, for each sequence, pieces × width to add to its pieces' vectors.
        """
        found = dict(self.stream(sequences, added))
        return [found[k] for k in range(len(sequences))]

    def stream(
        self, sequences: Sequence[Sequence[int]], added: Sequence[Floats32] | None = None
    ) -> Iterator[tuple[int, Floats32]]:
        """Each sequence's index and result, in any order, so that they need not all be held."""
        network, by_length = self._network, defaultdict(list)
        for k, ids in enumerate(sequences):
            by_length[len(ids)].append(k)
        # A batch holds sequences of one length, so nothing is padded.
        for length, indices in sorted(by_length.items()):
            size = max(1, _BATCH_PIECES // length)
            for start in range(0, len(indices), size):
                batch = indices[start : start + size]
                inputs: dict[str, Any] = {}
                if self.is_deberta:
                    inputs = transformer.relative_places(self.config, len(batch), length)
                pieces = self.embedded([sequences[k] for k in batch])
                if added is not None:
                    pieces = pieces + np.stack([added[k] for k in batch])
                yield from zip(batch, network(pieces=pieces, **inputs), strict=True)

    def embedded(self, ids: ArrayLike) -> Floats32:
        """What the first norm reads: for sequences × pieces, each one's vector and position."""
        vectors = self.piece_vectors(ids)
        if self.is_deberta:
            return vectors
        length, most = vectors.shape[1], len(self._positions)
        if length > most:
            raise AligncomboError(f"{self.name} reads at most {most} pieces at once, not {length}")
        return vectors + self._positions[:length]

    @cached_property
    def _positions(self) -> Floats32:
        first = self._setup.first_position
        if first is None:  # RoBERTa and its kin count from just after the padding piece's id
            is_roberta = self.config.get("model_type") in _ROBERTA_FAMILY
            first = self.config.get("pad_token_id", 1) + 1 if is_roberta else 0
        table = self.weights["embeddings.position_embeddings.weight"]
        return np.asarray(table[first:] + self.weights[_SEGMENTS][0])

    @cached_property
    def _network(self) -> Network:
        self._check()
        key: list[object] = [transformer.VERSION, self.version, self.config]
        for setting in vars(self._setup).values():
            key += [*setting, *setting.values()] if isinstance(setting, Mapping) else [setting]
        return Network(
            "encoder", key, lambda g: Transformer(g, self, self._setup).output(), may_use_gpu=True
        )

    def _check(self) -> None:
        config, setup = self.config, self._setup
        if self.is_deberta:
            is_known = config.get("share_att_key") and not config.get("conv_kernel_size")
        else:
            is_known = _SEGMENTS in self.weights
        if not is_known or config.get("hidden_act", "gelu") != "gelu":
            raise AligncomboError(
                f"{self.name} is no BERT, RoBERTa, XLM-R, CamemBERT or DeBERTa-v3 in 32-bit floats"
            )
        layers = config["num_hidden_layers"]
        if not all(0 <= tap <= layers for tap in setup.taps):
            raise AligncomboError(f"{self.name} has layers 0 to {layers}, and not {setup.taps}")
        if setup.classify and not (self.is_deberta and "classifier.weight" in self.weights):
            raise AligncomboError(f"{self.name} is no DeBERTa with a classifier")
        for name in setup.adapters:
            if f"{name.rpartition('.')[0]}.weight" not in self.weights:
                raise AligncomboError(f"the adapter {name} fits no linear map of {self.name}")
