"""`aligncombo align`"""

import sys
from collections.abc import Sized

from aligncombo.cli import options as o
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Aligning


def align(
    inputs: o.Inputs,
    aligning: Aligning,
    files: Files,
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Format = None,
    jobs: o.Jobs = 1,
    output: o.Output = None,
) -> None:
    """Align sentence pairs, and list the phrases that mean the same.

    On a terminal the result is shown in colour, as with --format text. Otherwise it is
    JSON Lines, a record a pair.
    """
    from aligncombo.alignment.pipeline import Pipeline
    from aligncombo.formats import writing
    from aligncombo.report.progress import progress
    from aligncombo.storage.files import open_output

    on_terminal = output is None and sys.stdout.isatty()
    readable = output_format == "text" or (on_terminal and not output_format)
    chosen = None if readable else writing.output_format(output_format, output)
    with aligning.loaded(files.records(inputs), files.encoding, on_error == "skip") as (
        model,
        pairs,
    ):
        results = Pipeline(model).align_all(
            pairs, jobs, tokenized=aligning.spaced, on_error=on_error.value
        )
        if not on_terminal:
            results = progress(
                results, "Aligning", len(pairs) if isinstance(pairs, Sized) else None
            )
        if readable:
            from aligncombo.report.terminal import show_results

            with open_output(output) as out:
                show_results(results, out)
        else:
            writing.write_results(results, output, chosen or "jsonl")
