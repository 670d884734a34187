"""`aligncombo combine`"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.file_options import Files
from aligncombo.cli.model_options import Aligning

if TYPE_CHECKING:
    from aligncombo.combining.combiner import Trust

Pairs = Annotated[
    str, Argument(metavar="PAIRS", help="The pairs, with spaces between tokens."), paths.CORPUS
]
Links = Annotated[
    list[str], Argument(metavar="LINKS...", help="Each program's links for them."), paths.CORPUS
]
Method = Annotated[
    str,
    Option(
        metavar="M",
        help="learned (default), vote, union, intersection, grow, grow-diag, grow-diag-final or "
        "grow-diag-final-and.",
        show_default=False,
    ),
]
OneBased = Annotated[list[str] | None, o.text("LINKS", "This file of links counts from 1.")]
Swapped = Annotated[list[str] | None, o.text("LINKS", "This file of links has the target first.")]


def combine(
    pairs: Pairs,
    links: Links,
    aligning: Aligning,
    files: Files,
    method: Method = "learned",
    one_based_file: OneBased = None,
    swap_file: Swapped = None,
    on_error: o.OnError = o.Errors.fail,
    output_format: o.Format = None,
    output: o.Output = None,
) -> None:
    """Combine other programs' word links, with no gold.

    It learns from the input how far to trust each file, and writes what `align` writes.
    --preset or --model adds one of our models as one more member.
    """
    from aligncombo.combining.combiner import Combiner
    from aligncombo.combining.members import members_of
    from aligncombo.formats import writing
    from aligncombo.report.progress import progress
    from aligncombo.storage.files import open_output

    on_terminal = output is None and sys.stdout.isatty()
    readable = output_format == "text" or (on_terminal and not output_format)
    chosen = None if readable else writing.output_format(output_format, output)
    members = members_of(links, one_based_file or (), swap_file or ())
    records = list(files.records([pairs], tokenized=True))
    with ExitStack() as stack:
        pipeline = None
        if aligning.is_needed(True, "lang", "threshold"):
            loading = replace(aligning, threshold=None).loaded
            pipeline, _ = stack.enter_context(loading(records, files.encoding, on_error == "skip"))
        combiner = Combiner(
            records,
            members,
            aligning.lang,
            method=method.lower(),
            pipeline=pipeline,
            threshold=aligning.threshold,
            on_error=on_error.value,
            encoding=files.encoding,
        )
        results = iter(combiner) if on_terminal else progress(combiner, "Combining", len(records))
        if readable:
            from aligncombo.report.terminal import show_results

            with open_output(output) as out:
                show_results(results, out)
        else:
            writing.write_results(results, output, chosen or "jsonl")
    if combiner.trust:
        _show(combiner.trust)


def _show(trust: Sequence["Trust"]) -> None:
    print("weight  precision  recall  (estimated without gold)", file=sys.stderr)
    for own in trust:
        row = f"{own.weight:6.0%}  {own.precision:9.0%}  {own.recall:6.0%}  {own.name}"
        print(row, file=sys.stderr)
