"""`aligncombo table`"""

import sys
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Option

from aligncombo.cli import options as o
from aligncombo.cli import table_options as t


def table(
    inputs: o.Inputs,
    output: Annotated[Path, Option("-o", "--output", metavar="OUT", help="The table to write.")],
    output_format: t.Format = None,
    min_count: t.MinCount = None,
    min_groups: t.MinGroups = None,
    min_score: t.MinScore = None,
    keep: t.Keep = None,
    drop: t.Drop = None,
    stopwords: t.Stopwords = None,
    review: t.Review = None,
    min_pair_score: Annotated[
        float,
        Option(metavar="S", min=0, max=1, help="Leave out sentence pairs with a lower score."),
    ] = 0.3,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Align on this Dask cluster, which must see --work."),
    ] = None,
    work: Annotated[
        Path | None, Option(metavar="DIR", help="Where finished shards wait: OUT.work by default.")
    ] = None,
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
    sentences: o.Sentences = None,
    one_based: o.OneBased = False,
    tokenized: o.Tokenized = False,
    encoding: o.Encoding = None,
    input_format: o.InputFormat = None,
    columns: o.Columns = None,
    on_error: o.OnError = o.Errors.fail,
    jobs: o.Jobs = 1,
) -> None:
    """Build a paraphrase table from sentence pairs, from `align` output, or from existing links.

    Pairs that have links are aligned afresh only if a preset, a model or aligners are named.
    A run that was stopped goes on from its finished shards when it is started again.
    """
    from aligncombo.alignment.spool import Spool
    from aligncombo.language.languages import language
    from aligncombo.report.progress import progress
    from aligncombo.tables.building import table_from_corpus
    from aligncombo.tables.shards import Job

    export = t.export(
        output, output_format, keep, drop, min_count, min_groups, min_score, stopwords, review
    )
    if scheduler:
        o.refuse("with --scheduler", jobs=jobs > 1)
    pairs = o.records(inputs, o.reading(input_format, encoding, columns, sentences, one_based))
    first = list(islice(pairs, None if externals else 1))
    pairs, aligner = chain(first, pairs), None
    with ExitStack() as stack:
        if preset or model or aligners or any(record.links is None for record in first):
            extras, tokenized = (
                o.extras(plugins, externals, [first], encoding),
                tokenized or bool(externals),
            )
            pipeline = o.pipeline(
                preset, model, lang, aligners, no_validate, threshold, extras, settings
            )
            if adapt:
                spool = stack.enter_context(Spool(pairs))
                pipeline.adapt(spool, tokenized=tokenized, on_error=on_error.value)
                pairs = chain(spool)
            aligner, lang = pipeline._model, pipeline.lang
        else:
            given = {
                "no_validate": no_validate,
                "adapt": adapt,
                "plugin": plugins,
                "external": externals,
                "set": settings,
            }
            o.refuse(
                "on pairs that have links; add --preset to align them afresh",
                **given,
                threshold=threshold,
            )
        job = Job(
            language(lang or "en").code, None, (), tokenized, on_error == "skip", min_pair_score, ""
        )
        folder = work or Path("table.work" if str(output) == "-" else f"{output}.work")
        summary = table_from_corpus(
            pairs,
            job,
            aligner,
            export,
            folder,
            jobs,
            scheduler,
            lambda shards, total: progress(shards, "Counting", total, "shards"),
        )
    print(summary.describe(output), file=sys.stderr)
