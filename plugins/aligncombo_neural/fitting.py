"""Fits a head, and with it an encoder, for refits and for the shipped weights. Needs torch."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aligncombo.sdk import Pair, candidates_from_links, fingerprint
from aligncombo_neural.descent import optimise
from aligncombo_neural.encoding import Words, WordVectors
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import Arrays
from aligncombo_neural.state import State
from aligncombo_neural.surface import CHANNELS, SPELLING, surface
from aligncombo_neural.torch_encoder import AdaptedEncoder

BATCH = 6
MAX_WORDS = 100
"""Longer pairs would take much of the time and teach little more."""
LOSS_WEIGHTS = torch.tensor([1.0, 0.3, 0.3])


@dataclass(frozen=True)
class Grids:
    """A batch. `cells` is pairs × source × target × (the surface channels, then three answers)."""

    sources: list[Words]
    targets: list[Words]
    cells: Tensor
    style: int = 0

    @classmethod
    def of(cls, pairs: Sequence[Pair], lang: str, style: int = 0) -> "Grids":
        sources, targets = [p.source.words for p in pairs], [p.target.words for p in pairs]
        n, m = max(map(len, sources)), max(map(len, targets))
        cells = np.zeros((len(pairs), n, m, CHANNELS + 3), np.float16)
        for own, pair in zip(cells, pairs, strict=True):
            channels = surface(pair, lang).transpose(1, 2, 0)
            own[: len(pair.source), : len(pair.target), :CHANNELS] = channels
            linked, starts, ends = own[..., CHANNELS:].transpose(2, 0, 1)
            for source, target, _, links in candidates_from_links(pair.gold or ()):
                starts[source.start, target.start] = ends[source.end - 1, target.end - 1] = 1
                for link in links or ():
                    linked[link] = 1
        return cls(sources, targets, torch.from_numpy(cells), style)

    def turned(self) -> "Grids":
        return Grids(self.targets, self.sources, self.cells.transpose(1, 2), self.style)


class Reader(nn.Module):
    """An encoder under a head. The encoder is called as a `TorchEncoder` is.

    If `joint`, it reads both sentences at once, which is slower and more accurate.
    """

    def __init__(self, encoder: Any, pieces: Pieces, head: Head, joint: bool = False) -> None:
        super().__init__()
        self.encoder, self.head, self._joint, self._pieces = encoder, head, joint, pieces

    def forward(self, batch: Grids) -> Tensor:
        size, n, m, _ = batch.cells.shape
        words = self.words(batch).float().unflatten(-1, (len(self.head.shape.taps), -1))
        channels = batch.cells[..., :CHANNELS].float()
        if self.training:  # now and then the lexicons are silent, as they are for other languages
            channels[..., SPELLING:-1] *= torch.rand(size, 1, 1, 1) > 0.15
        return self.head(*words.split([n, m], 1), channels, torch.full((size,), batch.style))

    def loss(self, batch: Grids, full_size: int, rng: random.Random) -> Tensor:
        """Of the batch, read either way round. A short batch counts for less than a full one."""
        batch = batch.turned() if rng.random() < 0.5 else batch
        mask, answers = batch.cells[..., -4:].float().split([1, 3], -1)
        weights = mask * LOSS_WEIGHTS / (20 * full_size)
        return functional.binary_cross_entropy_with_logits(
            self(batch), answers, weights, reduction="sum"
        )

    def words(self, batch: Grids) -> Tensor:
        """Pairs × words × (taps × width). The target's words follow the padded source's."""
        size, n, m, _ = batch.cells.shape
        ids, owners = self._ids(batch)
        states = self.encoder(ids)
        pooling = (owners.view(size, 1, -1) == torch.arange(n + m)[:, None]) * 1.0
        pooling /= pooling.sum(-1, keepdim=True).clamp(min=1)
        return pooling @ states.view(size, -1, states.shape[-1])

    def _ids(self, batch: Grids) -> Tensor:
        """The pieces, and each one's word."""
        offset, rows = batch.cells.shape[1], []
        for both in zip(batch.sources, batch.targets, strict=True):
            sides = []
            for first, words in zip((0, offset), both, strict=True):
                ids, sizes = self._pieces.of_sentence(words)
                owners = first + np.repeat(np.arange(len(words)), sizes)
                sides.append(np.array([ids, np.r_[-1, owners, -1]]))
            rows += [np.hstack([sides[0], sides[1][:, 1:]])] if self._joint else sides
        padded = np.full((2, len(rows), max(row.shape[1] for row in rows)), -1)
        for k, row in enumerate(rows):
            padded[:, k, : row.shape[1]] = row
        return torch.tensor(padded)


class _FrozenReader(Reader):
    """Its encoder is a `WordVectors`, which reads each sentence once, on onnxruntime."""

    def __init__(self, encoder: WordVectors, head: Head) -> None:
        super().__init__(encoder, encoder.pieces, head)
        self._known: dict[Words, Tensor] = {}

    def words(self, batch: Grids) -> Tensor:
        sides = batch.sources, batch.targets
        new = self.encoder(words for side in sides for words in side if words not in self._known)
        self._known |= {words: torch.tensor(own).flatten(1).half() for words, own in new.items()}
        return torch.cat([pad_sequence([self._known[w] for w in side], True) for side in sides], 1)


def refitted(
    state: State, encode: WordVectors, pairs: Sequence[Pair], lang: str, epochs: int, whole: bool
) -> State:
    """The head learns from the pairs' gold; if `whole`, so do adapters for the encoder."""
    head = Head(encode.encoder.config["hidden_size"], state.shape)
    if state.heads:
        head.start_from(state.heads[0])
    rates: dict[nn.Module, float] = {head: 5e-4 if state.heads else 3e-3}
    reader: Reader = _FrozenReader(encode, head)
    if whole:
        reader = Reader(AdaptedEncoder(encode.encoder, state), encode.pieces, head)
        rates[reader.encoder] = 2e-4
    short = [pair for pair in pairs if max(len(pair.source), len(pair.target)) <= MAX_WORDS]
    short.sort(key=lambda pair: (len(pair.source) // 5, len(pair.target)))
    batches = [Grids.of(short[k : k + BATCH], lang) for k in range(0, len(short), BATCH)]
    rng = random.Random(0)
    order = [batch for _ in range(epochs) for batch in rng.sample(batches, len(batches))]
    losses = (reader.loss(batch, BATCH, rng) for batch in order)
    optimise(rates, losses, len(order), weight_decay=0.25, warm_up=0.08)
    adapters = arrays_of(reader.encoder.adapters) if whole else state.adapters
    seen = state.seen | {fingerprint(pair.source.words, pair.target.words) for pair in pairs}
    return replace(state, heads=[arrays_of(head)], adapters=adapters, seen=seen)


def arrays_of(module: nn.Module) -> Arrays:
    """Rounded as saving rounds them, so that a model aligns the same before and after."""
    return {name: weight.half().float().numpy() for name, weight in module.state_dict().items()}
