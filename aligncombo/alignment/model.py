"""A model, and what it does to one batch of pairs."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from aligncombo.alignment.glossary import Glossary
from aligncombo.alignment.newcomers import Newcomer, hear
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.passages import Part, parts_of, propose_for_parts, reassembled
from aligncombo.alignment.phrasing import rephrase
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats, Ints, Mask
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span
from aligncombo.language.annotator import Annotator
from aligncombo.plugin.base import Aligner, Component, FeatureGroup
from aligncombo.plugin.batch import Batch
from aligncombo.plugin.registry import Extra
from aligncombo.runtime.batches import Notes
from aligncombo.validation.measuring import Features, measure
from aligncombo.validation.selection import select
from aligncombo.validation.validator import Validator

if TYPE_CHECKING:
    from aligncombo.meaning.judge import Judge


class Validation(NamedTuple):
    """`origins` gives each proposal's row of `features`, or -1 where a newcomer decided it."""

    features: Features
    probabilities: Floats
    kept: Mask
    origins: Ints


class Decision(NamedTuple):
    """The union and its results."""

    batch: Batch
    results: list[Result]
    validation: Validation | None = None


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
    newcomers: list[Newcomer] = field(default_factory=list)
    """The aligners that the validator was not trained on. They are heard after it."""
    brought: Sequence[str] = ()
    """The names of the aligners that are not installed."""

    @property
    def members(self) -> list[Aligner]:
        """All the aligners that run."""
        return [*self.aligners, *(newcomer.aligner for newcomer in self.newcomers)]

    @property
    def plugins(self) -> list[Aligner]:
        """The aligners that the user brought, trained or not, apart from a glossary."""
        heard = [newcomer.aligner for newcomer in self.newcomers]
        trained = [aligner for aligner in self.aligners if aligner.name in self.brought]
        return [aligner for aligner in trained + heard if aligner is not self.glossary]

    @property
    def langs(self) -> tuple[str, str]:
        return self.lang, self.target_lang or self.lang

    @property
    def glossary(self) -> Glossary | None:
        """Its `has(source, target)` says whether the user counts two phrases as the same."""
        return next((a for a in self.members if isinstance(a, Glossary)), None)

    @cached_property
    def annotator(self) -> Annotator:
        return self.annotator_for([*self.members, *self.groups])

    def annotator_for(self, parts: Iterable[Component]) -> Annotator:
        layers = {layer for part in parts for layer in part.layers}
        return Annotator(self.lang, layers, self.target_lang)

    def decide(self, pairs: Sequence[Pair]) -> Decision:
        if self.validator is None:
            _, batch = self._unite(pairs)
            return Decision(batch, results_of(batch, self.lang, target_lang=self.target_lang))
        batch, validation = self.validate(pairs)
        features, probabilities, kept, origins = validation
        if self.newcomers:
            heard = hear(self.newcomers, batch, probabilities, kept, self.langs)
            batch, probabilities, origins = heard
            kept = select(batch, probabilities, self.threshold)
        results = results_of(
            batch, self.lang, kept, probabilities, self.target_lang, self.threshold
        )
        return Decision(batch, results, Validation(features, probabilities, kept, origins))

    def validate(self, pairs: Sequence[Pair]) -> tuple[Batch, Validation]:
        """The union of the validator's own aligners, and its verdict."""
        assert self.validator is not None
        proposals, batch = self._unite(pairs)
        features = measure(self.groups, proposals)
        probabilities = self.validator.probabilities(features)
        kept = select(batch, probabilities, self.threshold)
        return batch, Validation(features, probabilities, kept, np.arange(len(batch)))

    def _unite(self, pairs: Sequence[Pair]) -> tuple[Batch, Batch]:
        """The union for the pairs' parts, and row for row the same for the whole pairs."""
        parts = self._parts(pairs)
        proposed = {a.name: propose_for_parts(a, parts, pairs) for a in self.aligners}
        proposals = unite([part.pair for part in parts], proposed)
        return proposals, reassembled(proposals, parts, pairs)

    def _parts(self, pairs: Sequence[Pair]) -> list[Part]:
        # Parts are matched by the words that they share, and translations share few.
        if any(aligner.takes_parts for aligner in self.aligners) and not self.target_lang:
            return parts_of(pairs, self.annotator)
        return [Part(pair, owner) for owner, pair in enumerate(pairs)]

    def run(
        self, records: list[Record], skip: bool, edits: bool = False
    ) -> tuple[list[Result], Notes]:
        with no_collection():
            # A changed tag is an edit too.
            pairs, notes = self.annotator.annotate(records, skip, hide_markup=not edits)
            results = self.decide(pairs).results
        for record, result in zip(records, results, strict=True):
            result.row = record.as_row()
        if edits:
            from aligncombo.meaning.finding import find_edits

            for pair, result in zip(pairs, results, strict=True):
                result.edits = find_edits(pair, result, self.judge, self.terms(pair))
        rephrase(pairs, results, self.lang, self.glossary)
        return results, notes

    @cached_property
    def judge(self) -> "Judge":
        """A model that fetches no encoder stays offline here too."""
        from aligncombo.meaning.judge import Judge

        is_encoded = any("vectors" in aligner.offers for aligner in self.aligners)
        return Judge(self.lang, offline=not is_encoded or bool(self.target_lang))

    def terms(self, pair: Pair) -> list[tuple[Span, Span]]:
        """The glossary's entries in the pair, which count as the same meaning."""
        found = self.glossary.propose(pair) if self.glossary else ()
        return [(entry.source, entry.target) for entry in found]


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
