"""Pairs with a label, and the measures of a recogniser (Malakasiotis 2011, section 3.3)."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.labels import label_of
from aligncombo.core.records import Record
from aligncombo.evaluation.cautions import cautions
from aligncombo.evaluation.gold import Gold, gold_items
from aligncombo.formats.objects import as_records
from aligncombo.formats.reading import Reading, read_records


@dataclass(frozen=True)
class Accuracy:
    """In percent. `interval` is the 95% interval of `accuracy`; the rest is of pairs that hold.

    `seen` and `warnings` are as in `Score`.
    """

    name: str
    signature: str
    pairs: int
    accuracy: float
    interval: tuple[float, float]
    precision: float
    recall: float
    f1: float
    seen: int = 0
    warnings: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The object that `aligncombo evaluate --json` prints."""
        return asdict(self)


def labelled_records(
    gold: Gold, task: str, classes: int | None, tokenized: bool = False
) -> list[Record]:
    """With the labels of that many classes; for None, of as many as the gold has."""
    items = gold_items(gold)
    if all(isinstance(item, str | os.PathLike) for item in items):
        found = list(read_records(items, Reading()))
    else:
        found = list(_given(items))
    if not found:
        raise AligncomboError("the gold has no pairs")
    found = [record.spaced() for record in found] if tokenized else found
    records = [replace(record, label=_label(record, task)) for record in found]
    if task == "entailment" and {record.label for record in found} <= {"0", "1"}:
        warn(f"{found[0].place}: 1 is read as entailment; where a corpus means 0, write the names")
    vague = [record for record in records if record.label == "not_entailment"]
    labels = {record.label for record in records}
    if classes is None:
        classes = 3 if not vague and labels & {"neutral", "contradiction"} else 2
    if classes == 2:
        return [r if r.label == task else replace(r, label=f"not_{task}") for r in records]
    # From RTE-3 on, three-way files write YES, UNKNOWN and NO.
    if vague and "neutral" in labels and "contradiction" not in labels:
        return [
            replace(r, label="contradiction") if r.label == "not_entailment" else r for r in records
        ]
    if vague:
        raise AligncomboError(
            f"{vague[0].place}: three classes need each pair that is no entailment marked as "
            "neutral or contradiction; mark them, or pass --classes 2"
        )
    return records


def _given(items: Sequence[Any]) -> Iterable[Record]:
    for record, item in zip(as_records(map(_sentences, items)), items, strict=True):
        yield replace(record, label=str(item[2])) if _is_triple(item) else record


def _is_triple(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 3


def _sentences(item: Any) -> Any:
    return item[:2] if _is_triple(item) else item


def _label(record: Record, task: str) -> str:
    if record.row.problem:
        raise AligncomboError(f"{record.place}: {record.row.problem}")
    if record.label is None:
        raise AligncomboError(
            f"{record.place}: gold needs a label, and this pair has none; add a column `label`, "
            "or name the columns, as in --columns 1,2,3"
        )
    return label_of(record.label, task, record.place)


def accuracy(
    name: str,
    signature: str,
    gold: Sequence[object],
    answers: Sequence[object],
    holds: object,
    seen: int = 0,
) -> Accuracy:
    from scipy.stats import binomtest

    wanted, given = np.array(gold), np.array(answers)
    right, both = int((wanted == given).sum()), int(((wanted == holds) & (given == holds)).sum())
    proposed, positives = int((given == holds).sum()), int((wanted == holds).sum())
    low, high = binomtest(right, len(gold)).proportion_ci(method="wilson")
    return Accuracy(
        name,
        signature,
        len(gold),
        100 * right / len(gold),
        (100 * float(low), 100 * float(high)),
        100 * both / max(1, proposed),
        100 * both / max(1, positives),
        200 * both / max(1, proposed + positives),
        seen,
        cautions(seen, len(gold), name),
    )
