"""Scores pipelines and stored outputs against gold."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.core.records import Record
from aligncombo.core.results import Result, as_record
from aligncombo.evaluation.gold import Gold, gold_records, matched, system_records
from aligncombo.evaluation.measures import Counts, Judge, Unit
from aligncombo.evaluation.scores import Score, compare
from aligncombo.formats.reading import Reading
from aligncombo.storage.files import PathLike

System = Pipeline | PathLike | Iterable[Result]


@dataclass
class Evaluation:
    """Systems on one gold set. `ids` is a pattern: only pairs whose ids it is found in count."""

    gold: Sequence[Record]
    unit: Unit = "links"
    sure_only: bool = False
    ids: str | None = None
    _systems: dict[str, tuple[str, Counts]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.unit not in ("links", "spans"):
            raise unknown("unit", self.unit, ("links", "spans"))
        try:
            self.rows = [k for k, r in enumerate(self.gold) if re.search(self.ids or "", r.id)]
        except re.error as error:
            raise AligncomboError(f"--ids {self.ids!r} is no regular expression: {error}") from None
        if not self.rows:
            raise AligncomboError(
                f"--ids {self.ids!r} matches no id; the first is {self.gold[0].id!r}"
            )
        self._judge = Judge(self.gold, self.sure_only)

    def add(self, name: str, records: Sequence[Record], settings: str = "") -> str:
        """Add a system whose records are the gold's pairs, and give the name that it got."""
        while name in self._systems:
            name += "'"
        self._systems[name] = self.signature(self.unit, settings), self.counts(records, self.unit)
        return name

    def counts(self, records: Sequence[Record], unit: Unit) -> Counts:
        return self._judge.counts(records, unit)[self.rows]

    def signature(self, unit: Unit, settings: str = "") -> str:
        parts = [
            f"links:{'sure' if self.sure_only else 'sure+possible'}",
            f"unit:{unit}",
            f"ids:{self.ids}" if self.ids else "",
            settings,
            f"version:{version('aligncombo')}",
        ]
        return "|".join(filter(None, parts))

    def scores(self) -> list[Score]:
        return compare(self._systems)


def evaluate(
    gold: Gold, system: System, *, unit: Unit = "links", sure_only: bool = False, jobs: int = 1
) -> Score:
    """Score a pipeline, its results, or a file of links.

    `gold` is a file, the name of a public set, or a list of those or of (source, target, links).
    """
    evaluation = Evaluation(gold_records(gold), unit, sure_only)
    if isinstance(system, Pipeline):
        results = system.align_all(evaluation.gold, jobs)
        evaluation.add(system.name, list(map(as_record, results)), system.signature)
    elif isinstance(system, str | os.PathLike):
        evaluation.add(str(system), system_records(system, evaluation.gold, Reading(), False))
    else:
        evaluation.add("results", matched(map(as_record, system), evaluation.gold, "the results"))
    return evaluation.scores()[0]
