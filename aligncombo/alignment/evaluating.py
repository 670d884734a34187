"""Scores pipelines and stored outputs against gold."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

from aligncombo.alignment.inspection import Inspected, as_stored, inspect_gold
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.seen import were_seen
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.core.records import Record
from aligncombo.core.results import as_record
from aligncombo.evaluation.cautions import trained_on
from aligncombo.evaluation.given import given_gold, given_records
from aligncombo.evaluation.gold import Gold, matched, system_records
from aligncombo.evaluation.measures import Counts, Judge, Unit
from aligncombo.evaluation.phrases import Marking
from aligncombo.evaluation.scores import Score, compare
from aligncombo.formats.reading import Reading
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike

System = Pipeline | PathLike | Iterable[Any]
Watch = Callable[[Iterable[Inspected]], Iterable[Inspected]]


@dataclass(frozen=True)
class Scored:
    """A system's pairs, one for each of the gold's, and the counts of those that are scored.

    `path` is the file or model that it is named after. Only a pipeline that `ran` here is known
    to have proposed no more than its pairs hold, and only a validator has a `threshold`. It was
    trained on `seen` of the pairs that are scored.
    """

    pairs: list[Inspected]
    counts: Counts
    signature: str
    path: str = ""
    ran: bool = False
    threshold: float | None = None
    seen: int = 0


@dataclass
class Evaluation:
    """Systems on one gold set. `ids` is a pattern: only pairs whose ids it is found in count.

    If `explained`, a pipeline's pairs also hold the candidates that it rejected.
    """

    gold: Sequence[Record]
    unit: Unit = "links"
    sure_only: bool = False
    ids: str | None = None
    explained: bool = False
    systems: dict[str, Scored] = field(default_factory=dict)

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

    def add_system(self, system: System, workers: Workers, name: str = "") -> None:
        if isinstance(system, Pipeline):
            self.add_pipeline(system, workers, name)
        elif isinstance(system, str | os.PathLike):
            self.add_file(system, Reading(), name=name)
        else:
            records = matched(given_records(system), self.gold, name or "the results")
            self._add(name or "results", self._scored(map(as_stored, records)))

    def add_file(self, path: PathLike, how: Reading, swap: bool = False, name: str = "") -> None:
        scored = self._scored(map(as_stored, system_records(path, self.gold, how, swap)))
        self._add(name or str(path), replace(scored, path="" if name else str(path)))

    def add_pipeline(
        self,
        pipeline: Pipeline,
        workers: Workers,
        name: str = "",
        adapted: bool = False,
        watch: Watch = iter,
    ) -> None:
        found: Iterable[Inspected]
        if self.explained:
            found = inspect_gold(pipeline, map(self.wanted, range(len(self.gold))), workers)
        else:
            results = pipeline.align_all(self.gold, workers.jobs, scheduler=workers.scheduler)
            found = map(as_stored, map(as_record, results))
        scored = self._scored(watch(found), pipeline.signature + "|adapt:yes" * adapted)
        threshold = pipeline._model.threshold if pipeline._model.validator else None
        path = "" if name else pipeline.name
        seen = sum(were_seen(pipeline._model, [self.gold[k] for k in self.rows]))
        if seen:
            warn(trained_on(seen, len(self.rows), name or path))
        scored = replace(scored, path=path, ran=True, threshold=threshold, seen=seen)
        self._add(name or path, scored)

    def _scored(self, found: Iterable[Inspected], settings: str = "") -> Scored:
        pairs = list(found)
        counts = self.counts([pair.record for pair in pairs], self.unit)
        return Scored(pairs, counts, self.signature(self.unit, settings))

    def _add(self, name: str, system: Scored) -> None:
        while name in self.systems:
            name += "'"
        self.systems[name] = system

    def wanted(self, k: int) -> Record:
        """Pair k of the gold, with the links that count."""
        return self.gold[k].sure_only() if self.sure_only else self.gold[k]

    def mark(self, k: int, record: Record) -> Marking:
        return self._judge.mark(k, record, self.unit)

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
        return compare({name: (s.signature, s.counts, s.seen) for name, s in self.systems.items()})


def evaluate(
    gold: Gold,
    system: System,
    *,
    unit: Unit = "links",
    sure_only: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Score:
    """Score a pipeline, its results, or a file of links.

    `gold` is a file, the name of a public set, or a list of those or of (source, target, links).
    """
    evaluation = Evaluation(given_gold(gold), unit, sure_only)
    evaluation.add_system(system, Workers(jobs, scheduler))
    return evaluation.scores()[0]
