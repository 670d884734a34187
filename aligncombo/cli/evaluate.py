"""`aligncombo evaluate`"""

import json
from enum import StrEnum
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
    sure_only: Annotated[bool, Option("--sure-only", help="Leave out possible links.")] = False,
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
    from aligncombo.evaluation.gold import gold_records
    from aligncombo.formats.files import open_output
    from aligncombo.formats.reading import Reading
    from aligncombo.report.progress import progress
    from aligncombo.report.scores import show_scores

    runs = not systems or bool(preset or model or aligners)
    if not runs:
        given: dict[str, object] = {
            "lang": lang,
            "no_validate": no_validate,
            "adapt": adapt,
            "plugin": plugins,
        }
        given |= {"set": settings, "threshold": threshold, "jobs": jobs > 1}
        o.refuse("on a stored output; add --preset or --model to run one beside it", **given)
    if not systems:
        o.refuse("without --system", system_one_based=system_one_based, swap_system=swap_system)
    records = gold_records(gold, o.reading(input_format, encoding, columns, sentences, one_based))
    evaluation = Evaluation(records, unit.value, sure_only, ids)
    for path in systems or ():
        evaluation.add_file(path, Reading(None, encoding, None, system_one_based), swap_system)
    if runs:
        pipeline = o.pipeline(
            preset, model, lang, aligners, no_validate, threshold, plugins, settings
        )
        if adapt:
            pipeline.adapt(records)
        results = progress(pipeline.align_all(records, jobs), "Aligning", len(records))
        evaluation.add_results(pipeline.name, results, pipeline.signature + "|adapt:yes" * adapt)
    scores = evaluation.scores()
    with open_output(output) as out:
        if as_json:
            print(json.dumps([score.to_dict() for score in scores], indent=2), file=out)
        else:
            show_scores(scores, out)
