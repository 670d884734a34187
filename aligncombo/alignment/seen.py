"""Which gold pairs a model has learned from, and so cannot be measured on."""

from collections.abc import Sequence

from aligncombo.alignment.model import Model
from aligncombo.core.records import Record, fingerprint
from aligncombo.language.annotator import Annotator


def fingerprints(gold: Sequence[Record]) -> frozenset[int]:
    return frozenset(fingerprint(record.source, record.target) for record in gold)


def were_seen(model: Model, gold: Sequence[Record]) -> list[bool]:
    """For each pair, whether the model was trained on it, or one of its aligners was."""
    pairs, _ = Annotator(model.lang, set(), model.target_lang).annotate(gold)
    return [
        fingerprint(record.source, record.target) in model.seen
        or any(aligner.was_fitted_on(pair) for aligner in model.members)
        for record, pair in zip(gold, pairs, strict=True)
    ]
