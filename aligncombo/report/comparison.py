"""Several systems on one gold set."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from aligncombo.alignment.evaluating import Evaluation, System
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.core.errors import AligncomboError
from aligncombo.evaluation.given import given_gold
from aligncombo.evaluation.gold import Gold
from aligncombo.evaluation.measures import Unit
from aligncombo.evaluation.scores import Score
from aligncombo.formats.sheet_writing import refuse_sheet
from aligncombo.report.errors import write_report
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike
from aligncombo.storage.outputs import check_outputs
from aligncombo.tables.handwork import refuse_handwork


def compare(
    gold: Gold,
    systems: Sequence[System] | Mapping[str, System],
    *,
    unit: Unit = "links",
    sure_only: bool = False,
    ids: str | None = None,
    report: PathLike | None = None,
    lang: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[Score]:
    """Score each system as `evaluate` does, and test each against each. A dict names them.

    Only pairs whose ids match the pattern `ids` count. `report` is a page of the errors to write.
    """
    if isinstance(systems, str) or not isinstance(systems, Sequence | Mapping) or not systems:
        raise AligncomboError("give the systems as a list, or as a dict by name")
    named = list(systems.items()) if isinstance(systems, Mapping) else [("", s) for s in systems]
    if report:
        refuse_sheet(report, "an HTML page")
        inputs = [gold, *(system for _, system in named)]
        check_outputs([report], [path for path in inputs if isinstance(path, str | os.PathLike)])
        refuse_handwork(report)
    evaluation = Evaluation(given_gold(gold), unit, sure_only, ids, explained=bool(report))
    for name, system in named:
        evaluation.add_system(system, Workers(jobs, scheduler), name)
        if isinstance(system, Pipeline):
            lang = lang or system.lang
    if report:
        title = Path(gold).name if isinstance(gold, str | os.PathLike) else "gold"
        write_report(evaluation, title, lang or "en", report)
    return evaluation.scores()
