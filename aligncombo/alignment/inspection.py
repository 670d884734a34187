"""An aligned pair with all that the pages show of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from aligncombo.alignment.newcomers import logit
from aligncombo.alignment.phrasing import rephrase
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.arrays import Mask
from aligncombo.core.atoms import atoms
from aligncombo.core.records import Record
from aligncombo.core.results import as_record
from aligncombo.core.spans import Box, Link
from aligncombo.evaluation.phrases import is_inside
from aligncombo.language.tokens import normal_form
from aligncombo.plugin.batch import Batch
from aligncombo.runtime.batches import Notes
from aligncombo.runtime.workers import Workers
from aligncombo.validation.cells import Cells
from aligncombo.validation.selection import choose

LEAST_SHOWN = 0.05
REASONS = 4
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class Shown(NamedTuple):
    """A proposal. `reasons` are the features that moved its logit most, and by how much."""

    box: Box
    kept: bool = True
    probability: float | None = None
    aligners: str = ""
    reasons: tuple[tuple[str, float], ...] = ()


@dataclass
class Inspected:
    """`chances` has a probability for each link that is at all likely.

    `in_gold` has every proposal that lies within an atom of the gold, however unlikely.
    For gold, `by_threshold` has the links that each of `THRESHOLDS` would give.
    """

    record: Record
    proposals: list[Shown] = field(default_factory=list)
    chances: dict[Link, float] = field(default_factory=dict)
    in_gold: list[Shown] = field(default_factory=list)
    by_threshold: dict[float, tuple[Link, ...]] = field(default_factory=dict)


def inspect(
    pipeline: Pipeline, records: Iterable[Record], workers: Workers, skip: bool = False
) -> Iterator[Inspected]:
    return workers.run(partial(_inspect, pipeline, skip), records)


def inspect_gold(
    pipeline: Pipeline, gold: Iterable[Record], workers: Workers
) -> Iterator[Inspected]:
    return workers.run(partial(_inspect, pipeline, False, is_gold=True), gold)


def _inspect(
    pipeline: Pipeline, skip: bool, records: list[Record], is_gold: bool = False
) -> tuple[list[Inspected], Notes]:
    model = pipeline._model
    pairs, notes = model.annotator.annotate(records, skip)
    batch, results, validation = model.decide(pairs)
    rephrase(pairs, results, model.lang, model.glossary)
    if model.validator is None or validation is None:
        return [as_stored(as_record(result)) for result in results], notes
    features, chances, kept, origins = validation
    found = [Inspected(as_record(result)) for result in results]
    cells = Cells(batch)
    of_links = cells.probabilities(chances)
    for pair, links in zip(found, cells.by_pair(of_links >= LEAST_SHOWN, of_links), strict=True):
        pair.chances = links
    for threshold in THRESHOLDS if is_gold else ():
        linked = cells.highest(choose(batch, chances, threshold)) > 0
        for pair, links in zip(found, cells.by_pair(linked, of_links), strict=True):
            pair.by_threshold[threshold] = tuple(links)
    likely = ~batch.identical & (kept | (chances >= LEAST_SHOWN))
    in_gold = _in_gold(batch, records) if is_gold else np.zeros(len(batch), bool)
    rows = np.flatnonzero(likely | in_gold)
    validated = origins[rows][origins[rows] >= 0]
    reasons = iter(model.validator.reasons(features.take(validated), REASONS))
    for row in rows:
        own = next(reasons) if origins[row] >= 0 else (("TRUST", logit(chances[row])),)
        box = tuple(batch.boxes[row].tolist())
        shown = Shown(
            box, bool(kept[row]), round(float(chances[row]), 4), batch.proposers[row], own
        )
        if likely[row]:
            found[batch.owners[row]].proposals.append(shown)
        if in_gold[row]:
            found[batch.owners[row]].in_gold.append(shown)
    return found, notes


def _in_gold(batch: Batch, gold: list[Record]) -> Mask:
    """Which proposals lie within a phrase pair of the gold."""
    wanted = [_different_atoms(record) for record in gold]
    proposals = zip(batch.owners.tolist(), batch.boxes.tolist(), strict=True)
    inside = [any(is_inside(box, atom) for atom in wanted[owner]) for owner, box in proposals]
    return np.array(inside, bool)


def _different_atoms(record: Record) -> list[Box]:
    source, target = (list(map(normal_form, side)) for side in (record.source, record.target))
    return [b for b in atoms(record.links) if source[b[0] : b[1]] != target[b[2] : b[3]]]


def as_stored(record: Record) -> Inspected:
    """A pair that came with its links, and perhaps with the phrases that `align` gave it."""
    found = Inspected(record)
    phrases = record.alignment.phrases if record.alignment else None
    if phrases is None:
        found.proposals = list(map(Shown, _different_atoms(record)))
        return found
    found.proposals = [Shown(p.box, True, p.probability, p.aligners) for p in phrases]
    if record.alignment and record.alignment.probabilities:
        found.chances = dict(record.alignment.probabilities)
        return found
    # The longest first, so that a phrase in another's gap keeps its own probability.
    for (s0, s1, t0, t1), _, chance, *_ in sorted(
        found.proposals, key=lambda p: p.box[0] - p.box[1]
    ):
        inside = ((i, j) for i, j in record.links if s0 <= i < s1 and t0 <= j < t1)
        found.chances |= {} if chance is None else dict.fromkeys(inside, chance)
    return found
