"""Fits the heads, and with them the encoder's LoRA adapters if asked. Needs torch."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from aligncombo.sdk import Floats32, Pair, candidates_from_links, fingerprint
from aligncombo_neural import encoding
from aligncombo_neural.descent import optimise
from aligncombo_neural.encoding import Words
from aligncombo_neural.network import Encoder, Head
from aligncombo_neural.shape import Arrays
from aligncombo_neural.state import State
from aligncombo_neural.surface import SPELLING, surface

BATCH = 6
MAX_WORDS = 100
"""Longer pairs would take much of the time and teach little more."""
LOSS_WEIGHTS = torch.tensor([1.0, 0.3, 0.3])


@dataclass(frozen=True)
class Example:
    """`cells` is source × target × (the surface channels, then the three right answers)."""

    source: Words
    target: Words
    cells: Tensor

    def turned(self) -> "Example":
        return Example(self.target, self.source, self.cells.transpose(0, 1))


def example(pair: Pair, lang: str) -> Example:
    answers = np.zeros((3, len(pair.source), len(pair.target)), np.float32)
    for source, target, _, links in candidates_from_links(pair.gold or ()):
        answers[1, source.start, target.start] = answers[2, source.end - 1, target.end - 1] = 1
        for i, j in links or ():
            answers[0, i, j] = 1
    cells = torch.from_numpy(np.concatenate([surface(pair, lang), answers])).permute(1, 2, 0)
    return Example(pair.source.words, pair.target.words, cells.half())


class Fitter:
    """Word vectors come from the frozen ONNX encoder, once; or, given `weights`, from torch."""

    def __init__(
        self, state: State, frozen: encoding.Encoder, weights: Mapping[str, Floats32] | None = None
    ) -> None:
        self.state, self._frozen, self._known = state, frozen, dict[Words, Tensor]()
        self.encoder = None
        if weights is not None:
            arrays = state.weights(dict(weights))
            self.encoder = Encoder({k: torch.from_numpy(v) for k, v in arrays.items()}, state.shape)
            if state.adapters:
                self.encoder.adapters.load_state_dict(_tensors(state.adapters))

    def vectors(self, sentences: Sequence[Words]) -> list[Tensor]:
        if self.encoder is None:
            for words in sentences:
                if words not in self._known:
                    self._known[words] = torch.from_numpy(self._frozen(words)).half()
            return [self._known[words] for words in sentences]
        split = [self._frozen.pieces.of_sentence(words) for words in sentences]
        ids = pad_sequence([torch.tensor(ids) for ids, _ in split], True, -1)
        states = self.encoder(ids, ids >= 0)
        sizes = torch.tensor([size for _, own in split for size in (1, *own, 1)])
        sums = states.new_zeros(len(sizes), *states.shape[1:]).index_add(
            0, torch.repeat_interleave(sizes), states
        )
        means = (sums / sizes[:, None, None]).split([len(words) + 2 for words in sentences])
        return [sentence[1:-1] for sentence in means]

    def head(self, weights: Arrays | None = None) -> Head:
        head = Head(self._frozen(["a"]).shape[-1], self.state.shape)
        if weights:
            head.load_state_dict(_tensors(weights))
        return head

    def inputs(self, batch: Sequence[Example]) -> tuple[tuple[Tensor, ...], Tensor]:
        """A head's arguments, and the right answers."""
        vectors = self.vectors([e.source for e in batch] + [e.target for e in batch])
        source, target = (
            pad_sequence(v, True).float() for v in (vectors[: len(batch)], vectors[len(batch) :])
        )
        cells = torch.zeros(len(batch), source.shape[1], target.shape[1], batch[0].cells.shape[2])
        for k, each in enumerate(batch):
            cells[k, : len(each.source), : len(each.target)] = each.cells
        return (source, target, cells[..., :-3], torch.zeros(len(batch)).long()), cells[..., -3:]

    def fit(
        self, heads: Sequence[Head], examples: Sequence[Example], epochs: int, rate: float
    ) -> None:
        rng = random.Random(0)
        examples = [e for e in examples if max(len(e.source), len(e.target)) <= MAX_WORDS]
        rates = {nn.ModuleList(heads): rate} | ({self.encoder: 2e-4} if self.encoder else {})
        batches = (batch for _ in range(epochs) for batch in _batches(examples, rng))
        losses = (self._loss(heads, batch) for batch in batches)
        steps = epochs * math.ceil(len(examples) / BATCH)
        optimise(rates, losses, steps, weight_decay=0.25, warm_up=0.08, max_norm=len(heads) ** 0.5)

    def _loss(self, heads: Sequence[Head], batch: Sequence[Example]) -> Tensor:
        (source, target, channels, style), answers = self.inputs(batch)
        # Now and then the lexicons are silent, as they are for other languages.
        channels[torch.rand(len(batch)) < 0.15, ..., SPELLING:-1] = 0
        weights = channels[..., -1:] * LOSS_WEIGHTS / (20 * BATCH)
        logits = torch.stack([head(source, target, channels, style) for head in heads])
        return functional.binary_cross_entropy_with_logits(
            logits, answers.expand_as(logits), weights, reduction="sum"
        )

    def result(self, heads: Sequence[Head], examples: Sequence[Example]) -> State:
        adapters = arrays_of(self.encoder.adapters) if self.encoder else self.state.adapters
        seen = self.state.seen | {fingerprint(e.source, e.target) for e in examples}
        return replace(self.state, heads=list(map(arrays_of, heads)), adapters=adapters, seen=seen)


def _batches(examples: Sequence[Example], rng: random.Random) -> Iterator[list[Example]]:
    """Pairs of about the same lengths, each one either way round, in a random order."""
    mixed = [each.turned() if rng.random() < 0.5 else each for each in examples]
    mixed.sort(
        key=lambda e: ((len(e.source) + 4 * rng.random()) // 5, len(e.target) + 4 * rng.random())
    )
    batches = [mixed[k : k + BATCH] for k in range(0, len(mixed), BATCH)]
    rng.shuffle(batches)
    return iter(batches)


def _tensors(arrays: Arrays) -> dict[str, Tensor]:
    return {name: torch.tensor(array) for name, array in arrays.items()}


def arrays_of(module: nn.Module) -> Arrays:
    """Rounded as saving rounds them, so that a model aligns the same before and after."""
    return {name: weight.half().float().numpy() for name, weight in module.state_dict().items()}
