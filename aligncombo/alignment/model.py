"""A model, and what it does to one batch of pairs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.passages import Part, parts_of, propose_for_parts, reassembled
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats, Mask
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner, FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import Notes
from aligncombo.validation.measuring import Features, measure
from aligncombo.validation.selection import select
from aligncombo.validation.validator import Validator


class Decision(NamedTuple):
    """The union and its results; with a validator, also features, probabilities and the kept."""

    batch: Batch
    results: list[Result]
    validation: tuple[Features, Floats, Mask] | None = None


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
    target_lang: str | None = None

    @cached_property
    def annotator(self) -> Annotator:
        parts = [*self.aligners, *self.groups]
        return Annotator(
            self.lang, {layer for part in parts for layer in part.layers}, self.target_lang
        )

    def decide(self, pairs: Sequence[Pair]) -> Decision:
        parts = self._parts(pairs)
        proposed = {a.name: propose_for_parts(a, parts, pairs) for a in self.aligners}
        proposals = unite([part.pair for part in parts], proposed)
        batch = reassembled(proposals, parts, pairs)
        if self.validator is None:
            return Decision(batch, results_of(batch, self.lang, target_lang=self.target_lang))
        features = measure(self.groups, proposals)
        probabilities = self.validator.probabilities(features)
        kept = select(batch, probabilities, self.threshold)
        results = results_of(batch, self.lang, kept, probabilities, self.target_lang)
        return Decision(batch, results, (features, probabilities, kept))

    def _parts(self, pairs: Sequence[Pair]) -> list[Part]:
        # Parts are matched by the words that they share, and translations share few.
        if any(aligner.takes_parts for aligner in self.aligners) and not self.target_lang:
            return parts_of(pairs, self.annotator)
        return [Part(pair, owner) for owner, pair in enumerate(pairs)]

    def run(
        self, records: list[Record], skip: bool, edits: bool = False
    ) -> tuple[list[Result], Notes]:
        with no_collection():
            pairs, notes = self.annotator.annotate(records, skip)
            results = self.decide(pairs).results
        for record, result in zip(records, results, strict=True):
            result.row = record.as_row()
        if edits:
            from aligncombo.meaning.finding import find_edits

            use_encoder = any("vectors" in aligner.offers for aligner in self.aligners)
            for pair, result in zip(pairs, results, strict=True):
                result.edits = find_edits(pair, result, self.lang, use_encoder)
        return results, notes


@contextmanager
def no_collection() -> Iterator[None]:
    """A batch makes many tuples and no cycles, so collecting in the middle only costs time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
