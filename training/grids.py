"""An encoder and a head that learn together from records, and report on held-out gold."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from aligncombo.core.alignments import Alignment
from aligncombo.core.records import Record
from aligncombo.evaluation.measures import Judge, f1
from aligncombo.language.annotator import Annotator
from aligncombo_neural.descent import optimise
from aligncombo_neural.fitting import Grids, Reader
from training import splits
from training.pretrained import mixed_precision

MAX_WORDS = 72


def grouped(records: Sequence[Record], size: int, seed: int = 0) -> list[list[Record]]:
    """Pairs of about the same lengths, the shorter side first."""
    rng = random.Random(seed)
    own = [r if len(r.source) <= len(r.target) else r.swapped() for r in records]
    own = [r for r in own if r.source and len(r.target) <= MAX_WORDS]
    own.sort(key=lambda r: ((len(r.source) - 1) // 4, len(r.target) + 2 * rng.random()))
    return [own[k : k + size] for k in range(0, len(own), size)]


def grids(records: Sequence[Record], lang: str, style: int = 0) -> Grids:
    pairs, _ = Annotator(lang, ["stems"]).annotate(records)
    with_gold = [replace(pair, gold=r.links) for pair, r in zip(pairs, records, strict=True)]
    return Grids.of(with_gold, lang, style)


class Learner(Reader):
    def words(self, batch: Grids) -> Tensor:
        with mixed_precision():
            return super().words(batch)

    @torch.no_grad()
    def opinion(self, batch: Grids) -> Tensor:
        return self.eval()(batch)

    def learn(self, epochs: Sequence[Sequence[Grids]], rate: float, head_rate: float) -> None:
        rng, start, report = random.Random(0), time.monotonic(), _reporter()
        size = len(epochs[0][0].sources)

        def losses() -> Iterator[Tensor]:
            for epoch, batches in enumerate(epochs):
                self.train()
                for batch in rng.sample(batches, len(batches)):
                    yield self.loss(batch, size, rng)
                print(f"{epoch + 1}, {time.monotonic() - start:.0f} s: {report(self)}", flush=True)

        optimise({self.encoder: rate, self.head: head_rate}, losses(), sum(map(len, epochs)))


def _reporter() -> Callable[[Learner], str]:
    """Phrase F and link_macro on the held-out gold, with no validator."""
    corpora = {}
    for name, gold in splits.held_out().items():
        groups = grouped(gold[:200], 20)
        corpora[name] = [r for group in groups for r in group], [grids(g, "en") for g in groups]

    def links_of(reader: Learner, batch: Grids) -> Iterator[Alignment]:
        linked = (reader.opinion(batch)[..., 0] > -0.3) & (batch.cells[..., -4] > 0)
        return (Alignment(frozenset(map(tuple, grid.nonzero().tolist()))) for grid in linked)

    def report(reader: Learner) -> str:
        parts = []
        for name, (gold, batches) in corpora.items():
            found = (links for batch in batches for links in links_of(reader, batch))
            system = [replace(r, alignment=links) for r, links in zip(gold, found, strict=True)]
            counts = Judge(gold).counts(system)
            parts.append(f"{name} {f1(counts):.1f} {f1(counts, 'link_macro'):.1f}")
        return ", ".join(parts)

    return report
