"""Records go through in batches, and each batch comes back with its warnings."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeVar

from aligncombo.core.errors import unknown, warn
from aligncombo.core.records import Record, Text
from aligncombo.runtime.kernels import expect_work

T = TypeVar("T")
Notes = list[tuple[str, str]]
"""Warnings, each as its kind and its message."""
Progress = Callable[[Iterable[Any], str, int, str], Iterable[Any]]
"""Takes items, what is being done, their number and their unit, and gives the items back."""
OnError = Literal["fail", "skip"]
BATCH_PAIRS = 192
BATCH_CHARACTERS = 50_000
_SHOWN_WARNINGS = 5
_PLAIN_SECONDS = 1.5e-6
"""What a pair's kernels take in plain Python, for each character of one side and of the other."""


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Batches that are bounded in text too, since a pair's grids grow with its length squared."""
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        source, target = _characters(record.source), _characters(record.target)
        expect_work(source * target * _PLAIN_SECONDS)
        size += source + target
        if len(batch) >= BATCH_PAIRS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _characters(text: Text) -> int:
    return len(text) * (1 if isinstance(text, str) else 5)


def silently(items: Iterable[Any], doing: str, total: int, unit: str) -> Iterable[Any]:
    return items


def skips(on_error: str) -> bool:
    if on_error not in ("fail", "skip"):
        raise unknown("value of on_error:", on_error, ("fail", "skip"))
    return on_error == "skip"


def reporting(outcomes: Iterable[tuple[list[T], Notes]]) -> Iterator[T]:
    """The results, with the first few warnings of each kind and then a count."""
    counts: Counter[str] = Counter()
    for results, notes in outcomes:
        for kind, message in notes:
            counts[kind] += 1
            if counts[kind] <= _SHOWN_WARNINGS:
                warn(message)
        yield from results
    for kind, count in counts.items():
        if count > _SHOWN_WARNINGS or kind == "skipped":
            warn(f"{count:,} {'pair' if count == 1 else 'pairs'} {kind} in all")
