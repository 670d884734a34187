"""An encoder and a head that learn together for `neural`: the teacher, and its student."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aligncombo.core.alignments import Alignment
from aligncombo.core.records import Record
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.evaluation.measures import Judge, f1
from aligncombo.language.annotator import Annotator
from aligncombo_neural.descent import optimise
from aligncombo_neural.encoding import Words
from aligncombo_neural.fitting import LOSS_WEIGHTS, example
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import Shape
from aligncombo_neural.surface import CHANNELS, SPELLING
from training import splits
from training.speedups import mixed_precision, trim_distances

MAX_WORDS = 72


@dataclass(frozen=True)
class Grids:
    """A batch. `cells` is pairs × source × target × (the surface channels, then three answers)."""

    sources: list[Words]
    targets: list[Words]
    cells: Tensor
    style: int

    def turned(self) -> "Grids":
        return Grids(self.targets, self.sources, self.cells.transpose(1, 2), self.style)


def grouped(records: Sequence[Record], size: int, seed: int = 0) -> list[list[Record]]:
    """Pairs of about the same lengths, the shorter side first."""
    rng = random.Random(seed)
    own = [r if len(r.source) <= len(r.target) else r.swapped() for r in records]
    own = [r for r in own if r.source and len(r.target) <= MAX_WORDS]
    own.sort(key=lambda r: ((len(r.source) - 1) // 4, len(r.target) + 2 * rng.random()))
    return [own[k : k + size] for k in range(0, len(own), size)]


def grids(records: Sequence[Record], lang: str, style: int = 0) -> Grids:
    pairs, _ = Annotator(lang, ["stems"]).annotate(records)
    found = [example(replace(p, gold=r.links), lang) for p, r in zip(pairs, records, strict=True)]
    n, m = (max(e.cells.shape[side] for e in found) for side in (0, 1))
    cells = torch.zeros(len(found), n, m, CHANNELS + 3, dtype=torch.half)
    for own, each in zip(cells, found, strict=True):
        own[: len(each.source), : len(each.target)] = each.cells
    return Grids([e.source for e in found], [e.target for e in found], cells, style)


class Reader(nn.Module):
    """If `joint`, the encoder reads both sentences at once, which is slower and more accurate."""

    def __init__(self, encoder: Any, files: Checkpoint, head: Head, joint: bool) -> None:
        super().__init__()
        self.encoder, self.head, self._joint, self._pieces = encoder, head, joint, Pieces(files)

    def _ids(self, batch: Grids) -> Tensor:
        """The pieces, and each one's word; the target's words follow the padded source's."""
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

    def _tapped(self, ids: Tensor) -> Tensor:
        """Sequences × pieces × (taps × width), where the id of padding is -1."""
        states = self.encoder(
            ids.clamp(min=0), attention_mask=(ids >= 0).long(), output_hidden_states=True
        ).hidden_states
        return torch.cat([states[tap] for tap in self.head.shape.taps], -1)

    def forward(self, batch: Grids) -> Tensor:
        ids, owners = self._ids(batch)
        size, n, m, _ = batch.cells.shape
        with mixed_precision():
            tapped = self._tapped(ids)
            pooling = (owners.view(size, 1, -1) == torch.arange(n + m)[:, None]) * 1.0
            pooling /= pooling.sum(-1, keepdim=True).clamp(min=1)
            words = pooling @ tapped.view(size, -1, tapped.shape[-1])
        source, target = (
            words.float().unflatten(-1, (len(self.head.shape.taps), -1)).split([n, m], 1)
        )
        surface = batch.cells[..., :CHANNELS].float()
        if self.training:  # now and then the lexicons are silent, as they are for other languages
            surface[..., SPELLING:-1] *= torch.rand(size, 1, 1, 1) > 0.15
        return self.head(source, target, surface, torch.full((size,), batch.style))

    @torch.no_grad()
    def opinion(self, batch: Grids) -> Tensor:
        return self.eval()(batch)

    def learn(self, epochs: Sequence[Sequence[Grids]], rate: float, head_rate: float) -> None:
        rng, start, report = random.Random(0), time.monotonic(), _reporter()
        weights = LOSS_WEIGHTS / (20 * len(epochs[0][0].sources))

        def losses() -> Iterator[Tensor]:
            for epoch, batches in enumerate(epochs):
                self.train()
                for batch in rng.sample(batches, len(batches)):
                    batch = batch.turned() if rng.random() < 0.5 else batch
                    mask, answers = batch.cells[..., -4:].float().split([1, 3], -1)
                    yield functional.binary_cross_entropy_with_logits(
                        self(batch), answers, mask * weights, reduction="sum"
                    )
                print(f"{epoch + 1}, {time.monotonic() - start:.0f} s: {report(self)}", flush=True)

        optimise({self.encoder: rate, self.head: head_rate}, losses(), sum(map(len, epochs)))


def _reporter() -> Callable[[Reader], str]:
    """Phrase F and link_macro on the held-out gold, with no validator."""
    corpora = {}
    for name, gold in splits.held_out().items():
        groups = grouped(gold[:200], 20)
        corpora[name] = [r for group in groups for r in group], [grids(g, "en") for g in groups]

    def links_of(reader: Reader, batch: Grids) -> Iterator[Alignment]:
        linked = (reader.opinion(batch)[..., 0] > -0.3) & (batch.cells[..., -4] > 0)
        return (Alignment(frozenset(map(tuple, grid.nonzero().tolist()))) for grid in linked)

    def report(reader: Reader) -> str:
        parts = []
        for name, (gold, batches) in corpora.items():
            found = (links for batch in batches for links in links_of(reader, batch))
            system = [replace(r, alignment=links) for r, links in zip(gold, found, strict=True)]
            counts = Judge(gold).counts(system)
            parts.append(f"{name} {f1(counts):.1f} {f1(counts, 'link_macro'):.1f}")
        return ", ".join(parts)

    return report


def pretrained(files: Checkpoint, shape: Shape, **changes: Any) -> Any:
    from transformers import AutoModel

    changes |= {"attention_probs_dropout_prob": 0.0, "attn_implementation": "eager"}
    model = AutoModel.from_pretrained(files.folder, num_hidden_layers=shape.layers, **changes)
    model.embeddings.requires_grad_(False)
    trim_distances(model)
    return model
