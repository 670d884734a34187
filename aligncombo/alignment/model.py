"""A model, and what it does to one batch of pairs."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner, FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.plugin.registry import Extra
from aligncombo.validation.measuring import measure
from aligncombo.validation.selection import select
from aligncombo.validation.validator import Validator

Notes = list[tuple[str, str]]
BATCH_PAIRS = 192
BATCH_CHARACTERS = 50_000


@dataclass
class Model:
    """Working plugins with the validator for their union. Without one, the union is the result."""

    name: str
    lang: str
    aligners: list[Aligner]
    groups: list[FeatureGroup] = field(default_factory=list)
    validator: Validator | None = None
    threshold: float = 0.5
    extras: Sequence[Extra] = ()
    fitted: set[str] = field(default_factory=set)
    """The plugins that have learned something, which saving must not lose."""
    training: dict[str, Any] = field(default_factory=dict)
    seen: frozenset[int] = frozenset()
    """Fingerprints of the gold pairs that it was trained on."""

    @cached_property
    def annotator(self) -> Annotator:
        parts = [*self.aligners, *self.groups]
        return Annotator(self.lang, {layer for part in parts for layer in part.layers})

    def union(self, pairs: Sequence[Pair]) -> Batch:
        return unite(pairs, {aligner.name: propose(aligner, pairs) for aligner in self.aligners})

    def run(self, records: list[Record], tokenized: bool, skip: bool) -> tuple[list[Result], Notes]:
        with _no_collection():
            pairs, notes = self.annotator.annotate(records, tokenized, skip)
            batch = self.union(pairs)
            if self.validator is None:
                return results_of(batch, self.lang), notes
            probabilities = self.validator.probabilities(measure(self.groups, batch))
            kept = select(batch, probabilities, self.threshold)
            return results_of(batch, self.lang, kept, probabilities), notes


@contextmanager
def _no_collection() -> Iterator[None]:
    """A batch makes many tuples and no cycles, so collecting in the middle only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Batches that are bounded in text too, since a pair's grids grow with its length squared."""
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        for text in (record.source, record.target):
            size += len(text) * (1 if isinstance(text, str) else 5)
        if len(batch) == BATCH_PAIRS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
