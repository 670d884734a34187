"""`aligncombo evaluate`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o


class Unit(StrEnum):
    links = "links"
    spans = "spans"


def evaluate(
    gold: o.Gold,
    systems: Annotated[
        list[str] | None,
        Option("--system", metavar="FILE", help="Score this stored output. Repeat to compare."),
    ] = None,
    unit: Annotated[Unit, Option(help="Take atoms from the links, or the phrases.")] = Unit.links,
    as_json: o.Json = False,
    report: Annotated[
        Path | None,
        Option(metavar="OUT.html", help="Also write a page of the errors, pair by pair."),
    ] = None,
    sure_only: o.SureOnly = False,
    ids: o.Ids = None,
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    system_one_based: Annotated[
        bool, Option("--system-one-based", help="The systems' i-j links count from 1.")
    ] = False,
    swap_system: Annotated[
        bool, Option("--swap-system", help="The systems have source and target exchanged.")
    ] = False,
    preset: o.Preset = None,
    model: o.ModelFolder = None,
    lang: o.Lang = None,
    aligners: o.Aligners = None,
    no_validate: o.NoValidate = False,
    adapt: o.Adapt = False,
    plugins: o.Plugins = None,
    externals: o.Externals = None,
    settings: o.Settings = None,
    threshold: o.Threshold = None,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
    jobs: o.Jobs = 1,
    output: o.Output = None,
) -> None:
    """Score a model, stored outputs or both against gold.

    With --system alone, no model runs. Gold is always read as tokenised.
    """
    from aligncombo.alignment.evaluating import Evaluation
    from aligncombo.alignment.inspection import as_stored, inspect
    from aligncombo.core.results import as_record
    from aligncombo.evaluation.gold import gold_records, system_records
    from aligncombo.formats.files import open_output
    from aligncombo.formats.reading import Reading
    from aligncombo.report.progress import progress
    from aligncombo.report.scores import show_scores

    runs = not systems or bool(preset or model or aligners)
    if not runs:
        given: dict[str, object] = {
            "lang": None if report else lang,
            "no_validate": no_validate,
            "adapt": adapt,
            "plugin": plugins,
            "external": externals,
        }
        given |= {"set": settings, "threshold": threshold, "jobs": jobs > 1}
        o.refuse("on a stored output; add --preset or --model to run one beside it", **given)
    if report:
        o.refuse("with --report", jobs=jobs > 1)
    if not systems:
        o.refuse("without --system", system_one_based=system_one_based, swap_system=swap_system)
    records = gold_records(gold, o.reading(input_format, encoding, columns, sentences, one_based))
    evaluation = Evaluation(records, unit.value, sure_only, ids)
    shown = {}
    for path in systems or ():
        stored = system_records(
            path, records, Reading(None, encoding, None, system_one_based), swap_system
        )
        shown[evaluation.add(path, stored)] = list(map(as_stored, stored))
    if runs:
        extras = o.extras(plugins, externals, [records], encoding)
        pipeline = o.pipeline(
            preset, model, lang, aligners, no_validate, threshold, extras, settings
        )
        if adapt:
            pipeline.adapt(records)
        aligned = (as_stored(as_record(result)) for result in pipeline.align_all(records, jobs))
        found = list(
            progress(
                inspect(pipeline._model, records) if report else aligned, "Aligning", len(records)
            )
        )
        signature, lang = pipeline.signature + "|adapt:yes" * adapt, pipeline.lang
        shown[evaluation.add(pipeline.name, [pair.record for pair in found], signature)] = found
    if report:
        from aligncombo.report.errors import report_page

        with open_output(report) as out:
            out.write(
                report_page(evaluation, shown, ", ".join(Path(g).name for g in gold), lang or "en")
            )
    scores = evaluation.scores()
    with open_output(output) as out:
        if as_json:
            print(json.dumps([score.to_dict() for score in scores], indent=2), file=out)
        else:
            show_scores(scores, out)
