"""A model, and what it does to one batch of pairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aligncombo.alignment.outcome import result_of
from aligncombo.alignment.union import propose, unite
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
BATCH_PAIRS = 96
BATCH_CHARACTERS = 40_000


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

    def run(self, records: list[Record], tokenized: bool, skip: bool) -> tuple[list[Result], Notes]:
        pairs, notes = self.annotator.annotate(records, tokenized, skip)
        return self.align(pairs), notes

    def align(self, pairs: Sequence[Pair]) -> list[Result]:
        proposed = {aligner.name: propose(aligner, pairs) for aligner in self.aligners}
        unions = unite(pairs, proposed)
        if self.validator is None:
            kept = [[(p, max(p.scores.values())) for p in union] for union in unions]
        else:
            batch = Batch(pairs, unions, list(proposed))
            probabilities = self.validator.probabilities(measure(self.groups, batch))
            kept = select(batch, probabilities, self.threshold)
        validated = self.validator is not None
        return [result_of(p, k, self.lang, validated) for p, k in zip(pairs, kept, strict=True)]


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
