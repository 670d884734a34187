"""`aligncombo evaluate`"""

import json
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Running
from aligncombo.cli.task_options import Method, Task, TaskOption
from aligncombo.storage.files import open_output

Outcome = tuple[list[dict[str, Any]], str]
"""The scores as JSON, and for reading."""


class Unit(StrEnum):
    links = "links"
    spans = "spans"


@dataclass(frozen=True)
class Scoring(Running):
    system: Annotated[
        list[str] | None,
        o.text("FILE", "Score these stored links. Repeat to compare."),
        paths.CORPUS,
    ] = None
    unit: Annotated[Unit, Option(help="Take atoms from the links, or the phrases.")] = Unit.links
    report: Annotated[
        Path | None,
        o.text("OUT.html", "Also write a page of the errors, pair by pair."),
        paths.WRITTEN,
    ] = None
    sure_only: o.SureOnly = False
    ids: o.Ids = None
    system_one_based: Annotated[
        bool, Option("--system-one-based", help="The systems' i-j links count from 1.")
    ] = False
    swap_system: Annotated[
        bool, Option("--swap-system", help="The systems have source and target exchanged.")
    ] = False


def evaluate(
    gold: o.Gold,
    how: Scoring,
    method: Method,
    aligning: Aligning,
    files: LinkFiles,
    task: TaskOption = Task.alignment,
    as_json: o.Json = False,
    output: o.Output = None,
) -> None:
    """Score a model, stored links or both against gold.

    With --system alone, no model runs. Gold with links is always read as tokenised.
    """
    run = {Task.alignment: _aligners, Task.generation: _rankers}.get(task, _recognizers)
    scores, readable = run(gold, how, method, aligning, files, task)
    with open_output(output) as out:
        print(json.dumps(scores, indent=2) if as_json else readable, file=out)


def _aligners(
    gold: list[str], how: Scoring, method: Method, aligning: Aligning, files: LinkFiles, task: Task
) -> Outcome:
    from aligncombo.alignment.evaluating import Evaluation
    from aligncombo.alignment.inspection import as_stored, inspect
    from aligncombo.core.results import as_record
    from aligncombo.evaluation.gold import system_records
    from aligncombo.formats.reading import Reading
    from aligncombo.report.progress import progress
    from aligncombo.report.scores import describe_scores

    method.refuse("on alignment; pass --task")
    runs = aligning.is_needed(bool(how.system), *["lang"] * bool(how.report))
    if not runs:
        o.refuse("on stored links", jobs=how.jobs > 1, scheduler=how.scheduler)
    if not how.system:
        o.refuse(
            "without --system", system_one_based=how.system_one_based, swap_system=how.swap_system
        )
    records, lang, shown = files.gold(gold), aligning.lang or "en", {}
    evaluation = Evaluation(records, how.unit.value, how.sure_only, how.ids)
    for path in how.system or ():
        reading = Reading(None, files.encoding, None, how.system_one_based)
        stored = system_records(path, records, reading, how.swap_system)
        shown[evaluation.add(path, stored)] = list(map(as_stored, stored))
    if runs:
        with aligning.loaded(records, files.encoding) as (pipeline, _):
            lang = pipeline.lang
            aligned = (
                as_stored(as_record(r))
                for r in pipeline.align_all(records, how.jobs, scheduler=how.scheduler)
            )
            found = list(
                progress(
                    inspect(pipeline, records, how.workers) if how.report else aligned,
                    "Aligning",
                    len(records),
                )
            )
        signature = pipeline.signature + "|adapt:yes" * aligning.adapt
        shown[evaluation.add(pipeline.name, [pair.record for pair in found], signature)] = found
    if how.report:
        from aligncombo.report.errors import report_page

        with open_output(how.report) as out:
            out.write(report_page(evaluation, shown, ", ".join(Path(g).name for g in gold), lang))
    scores = evaluation.scores()
    return [score.to_dict() for score in scores], describe_scores(scores)


def _recognizers(
    gold: list[str], how: Scoring, method: Method, aligning: Aligning, files: LinkFiles, task: Task
) -> Outcome:
    from aligncombo.recognition.recognizer import load_recognizer
    from aligncombo.report.progress import working
    from aligncombo.report.scores import describe_accuracies

    reason = f"with --task {task}"
    how.refuse(reason, "jobs", "scheduler")
    aligning.refuse(reason, "model", "lang", "threshold", "tokenized")
    files.refuse_links(reason)
    records, scores = files.labelled(gold), []
    for name in o.names(method.method) or [""]:
        recognizer = load_recognizer(
            task.value,
            name,
            aligning.lang,
            classes=method.classes,
            model=aligning.model,
            threshold=aligning.threshold,
            encoder=method.encoder,
        )
        with working(f"Running {recognizer.method}"):
            scores.append(
                recognizer.evaluate(
                    records, how.jobs, tokenized=aligning.tokenized, scheduler=how.scheduler
                )
            )
    return [score.to_dict() for score in scores], describe_accuracies(scores)


def _rankers(
    gold: list[str], how: Scoring, method: Method, aligning: Aligning, files: LinkFiles, task: Task
) -> Outcome:
    from aligncombo.formats.judgements import read_judgements
    from aligncombo.generation.ranker import load_rankers, method_of
    from aligncombo.generation.training import measure_rankers
    from aligncombo.generation.weights import GRID
    from aligncombo.report.scores import describe_rankers

    reason = f"with --task {task}"
    how.refuse(reason)
    method.refuse(reason, "method")
    aligning.refuse(reason, "model", "lang")
    files.refuse(reason, "encoding")
    rankers, lang = load_rankers(aligning.model, aligning.lang)
    names = [method_of(name, rankers.items) for name in o.names(method.method) or rankers.items]
    found = measure_rankers(rankers, names, read_judgements(gold, files.encoding), lang)
    listed = [{"name": name, "weights": GRID, "rho_squared": own} for name, own in found.items()]
    return listed, describe_rankers(found)
