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
from aligncombo.cli.running import Device, Running
from aligncombo.cli.task_options import Method, Task, TaskOption
from aligncombo.language.sides import refuse_translations, sides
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
    device: Device = None,
) -> None:
    """Score a model, stored links or both against gold.

    With --system alone, no model runs. Gold with links is always read as tokenised.
    """
    from aligncombo.formats import sheet_writing as sheets
    from aligncombo.report.scores import score_row

    sheets.refuse_sheet(how.report, "an HTML page")
    if as_json:
        sheets.refuse_sheet(output, "JSON; leave out --json")
    if sheet := sheets.sheet_format(output):
        sheets.check_sheet_output(output, sheet)
    if task != Task.alignment:
        refuse_translations(f"--task {task}", aligning.lang or "")
    run = {Task.alignment: _aligners, Task.generation: _rankers}.get(task, _recognizers)
    scores, readable = run(gold, how, method, aligning, files, task)
    if sheet:
        sheets.write_sheet(map(score_row, scores), output, sheet)
        return
    with open_output(output) as out:
        print(json.dumps(scores, indent=2) if as_json else readable, file=out)


def _aligners(
    gold: list[str], how: Scoring, method: Method, aligning: Aligning, files: LinkFiles, task: Task
) -> Outcome:
    from aligncombo.alignment.evaluating import Evaluation
    from aligncombo.formats.opening import first_bytes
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
    records, lang = files.gold(gold), sides(aligning.lang or "en").lang
    evaluation = Evaluation(records, how.unit.value, how.sure_only, how.ids, bool(how.report))
    for path in how.system or ():
        sheet = files.sheet if first_bytes(path).startswith(b"PK\x03") else None
        reading = Reading(encoding=files.encoding, one_based=how.system_one_based, sheet=sheet)
        evaluation.add_file(path, reading, how.swap_system)
    if runs:
        with aligning.loaded(records, files.encoding) as (pipeline, _):
            lang = pipeline.lang
            evaluation.add_pipeline(
                pipeline,
                how.workers,
                adapted=aligning.adapt,
                watch=lambda pairs: progress(pairs, "Aligning", len(records)),
            )
    if how.report:
        from aligncombo.report.errors import write_report

        write_report(evaluation, ", ".join(Path(g).name for g in gold), lang, how.report)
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
    aligning.refuse(
        reason, "model", "lang", "threshold", "tokenized", "plugin", "glossary", "trust"
    )
    files.refuse_links(reason)
    records, scores = files.labelled(gold), []
    aligning, _ = aligning.told(records, translations=False)
    for name in o.names(method.method) or [""]:
        recognizer = load_recognizer(
            task.value,
            name,
            aligning.lang,
            classes=method.classes,
            model=aligning.model,
            threshold=aligning.threshold,
            encoder=method.encoder,
            plugins=aligning.plugin or (),
            glossary=aligning.glossary or None,
            trust=o.trusts(aligning.trust),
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
    from aligncombo.core.records import fingerprint
    from aligncombo.evaluation.cautions import cautions
    from aligncombo.formats.judgements import read_judgements
    from aligncombo.generation.ranker import load_rankers
    from aligncombo.generation.training import evaluate_rankers
    from aligncombo.generation.weights import GRID
    from aligncombo.report.scores import describe_rankers, note_if_few

    reason = f"with --task {task}"
    how.refuse(reason)
    method.refuse(reason, "method")
    aligning.refuse(reason, "model", "lang")
    files.refuse(reason, "encoding", "sheet")
    judged = read_judgements(gold, files.encoding, files.sheet)
    found = evaluate_rankers(judged, aligning.model, aligning.lang, o.names(method.method))
    rankers, _ = load_rankers(aligning.model, aligning.lang)
    seen = sum(fingerprint(j.record.source, j.record.target) in rankers.seen for j in judged)
    listed = [
        {
            "name": name,
            "weights": GRID,
            "rho_squared": own,
            "seen": seen,
            "warnings": cautions(seen, len(judged), name),
        }
        for name, own in found.items()
    ]
    return listed, "\n".join([describe_rankers(found), *note_if_few(len(judged))])
