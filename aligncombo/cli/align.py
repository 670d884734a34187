"""`aligncombo align`"""

import sys
from contextlib import ExitStack
from itertools import chain

from aligncombo.cli import options as o


def align(
    inputs: o.Inputs,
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
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Format = None,
    jobs: o.Jobs = 1,
    output: o.Output = None,
) -> None:
    """Align sentence pairs, and list the phrases that mean the same.

    On a terminal the result is shown in colour, as with --format text. Otherwise it is
    JSON Lines, a record a pair.
    """
    from aligncombo.alignment.spool import Spool
    from aligncombo.formats import writing
    from aligncombo.formats.files import open_output
    from aligncombo.report.progress import progress, working

    on_terminal = output is None and sys.stdout.isatty()
    readable = output_format == "text" or (on_terminal and not output_format)
    chosen = None if readable else writing.output_format(output_format, output)
    pairs = o.records(inputs, o.reading(input_format, encoding, columns))
    whole = list(pairs) if externals else []
    pairs, tokenized = chain(whole, pairs), tokenized or bool(externals)
    extras = o.extras(plugins, externals, [whole], encoding)
    pipeline = o.pipeline(preset, model, lang, aligners, no_validate, threshold, extras, settings)
    with ExitStack() as stack:
        spool = stack.enter_context(Spool(pairs)) if adapt else None
        if spool is not None:
            with working(f"Learning from {len(spool):,} pairs"):
                pipeline.adapt(spool, tokenized=tokenized, on_error=on_error.value)
        results = pipeline.align_all(
            spool or pairs, jobs, tokenized=tokenized, on_error=on_error.value
        )
        if not on_terminal:
            results = progress(results, "Aligning", len(spool) if spool else None)
        if readable:
            from aligncombo.report.terminal import show_results

            show_results(results, stack.enter_context(open_output(output)))
        else:
            writing.write_results(results, output, chosen or "jsonl")
