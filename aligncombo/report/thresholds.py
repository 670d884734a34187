"""How phrase precision and recall move with the threshold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from aligncombo.alignment.evaluating import Evaluation, Scored
from aligncombo.alignment.inspection import THRESHOLDS, Inspected
from aligncombo.core.alignments import Alignment
from aligncombo.core.records import Record
from aligncombo.evaluation.measures import Counts, scores
from aligncombo.report.charts import Series, line_chart


class Step(NamedTuple):
    threshold: float | None
    precision: float
    recall: float
    f1: float


def sweep(evaluation: Evaluation, system: Scored) -> list[Step]:
    """Nothing for a system without probabilities."""
    chances = [chance for k in evaluation.rows for chance in system.pairs[k].chances.values()]
    if not chances:
        return []
    # Stored output lacks what was under its threshold, so its curve starts there.
    least, most = 0 if system.ran else min(chances), max(chances)
    thresholds = [threshold for threshold in THRESHOLDS if least <= threshold <= most]
    return [
        _step(threshold, evaluation.counts([_at(p, threshold) for p in system.pairs], "links"))
        for threshold in thresholds
    ]


def threshold_chart(systems: Mapping[str, Scored], sweeps: Mapping[str, Sequence[Step]]) -> str:
    """Each system's curve, with a symbol at its score."""
    series = []
    for name, system in systems.items():
        own = _step(system.threshold, system.counts)
        line = [(step.recall, step.precision) for step in sweeps[name]]
        steps = [step for step in (own, *sweeps[name]) if step.threshold is not None]
        notes = [((step.recall, step.precision), f"{step.threshold:.2g}") for step in steps]
        series.append(Series(name, line, [(own.recall, own.precision)], notes=notes))
    return line_chart(series, "phrase recall, %", "phrase precision, %")


def _step(threshold: float | None, counts: Counts) -> Step:
    return Step(threshold, *map(float, scores(counts.sum(0), "phrase")))


def _at(pair: Inspected, threshold: float) -> Record:
    if pair.by_threshold:
        return Record("", (), (), alignment=Alignment(frozenset(pair.by_threshold[threshold])))
    chances = dict.fromkeys(pair.record.links, 1.0) | pair.chances
    links = frozenset(link for link, chance in chances.items() if chance >= threshold)
    return Record("", (), (), alignment=Alignment(links))
