"""`aligncombo align`"""

import sys
from collections.abc import Sized
from typing import Annotated

import typer

from aligncombo.cli import options as o
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Aligning
from aligncombo.cli.running import Device, Running
from aligncombo.core.errors import AligncomboError

Edits = Annotated[
    bool, typer.Option("--edits", help="Also list what was inserted, deleted, replaced and moved.")
]


def align(
    inputs: o.Inputs,
    aligning: Aligning,
    files: Files,
    running: Running,
    edits: Edits = False,
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Format = None,
    output: o.Output = None,
    device: Device = None,
) -> None:
    """Align sentence pairs, and list the phrases that mean the same.

    On a terminal the result is shown in colour, as with --format text. Otherwise it is
    JSON Lines or, by the suffix of -o, a sheet: your rows and columns, with ours added.
    """
    from aligncombo.alignment.mismatch import watch_lines
    from aligncombo.formats import writing
    from aligncombo.report.progress import progress
    from aligncombo.storage.files import open_output

    on_terminal = output is None and sys.stdout.isatty()
    readable = output_format == "text" or (on_terminal and not output_format)
    chosen = None if readable else writing.output_format(output_format, output)
    if edits and chosen and chosen not in writing.RESULT_FORMATS:
        raise AligncomboError(f"the {chosen} format has no place for --edits; use --format jsonl")
    records = files.records(inputs, aligning.spaced)
    with aligning.loaded(records, files.encoding, on_error == "skip") as (pipeline, pairs):
        results = pipeline.align_all(pairs, on_error=on_error.value, edits=edits, **vars(running))
        results = watch_lines(results, inputs)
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
