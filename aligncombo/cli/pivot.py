"""`aligncombo pivot`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli import table_options as t
from aligncombo.cli.file_options import Files
from aligncombo.cli.running import Running


def pivot(
    bitext: Annotated[
        list[str],
        Argument(metavar="BITEXT...", help="Sentences with translations, or a Moses table."),
        paths.CORPUS,
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="TABLE", help="The table to write."), paths.WRITTEN
    ],
    files: Files,
    running: Running,
    lang: Annotated[str, Option(metavar="L", help="The language to find paraphrases in.")] = "en",
    pivot_lang: Annotated[
        str | None, Option(metavar="L", help="The other language: by default fr, or en for others.")
    ] = None,
    side: Annotated[int, Option(min=1, max=2, help="The column that --lang is in.")] = 1,
    threshold: Annotated[
        float, Option(metavar="T", min=0, max=1, help="The least probability that is kept.")
    ] = 1e-4,
    max_length: Annotated[
        int | None,
        Option(metavar="N", min=1, max=7, help="The longest phrase: 4 words by default."),
    ] = None,
    output_format: t.Format = None,
    settings: o.Settings = None,
    tokenized: o.Tokenized = False,
    on_error: o.OnError = o.Errors.fail,
) -> None:
    """Build a paraphrase table from a bilingual corpus, by pivoting through translations.

    Use it with --set pivot.table=TABLE.
    """
    from aligncombo.formats.tables.writing import table_format
    from aligncombo.report.progress import progress
    from aligncombo.tables.bitext import table_from_bitext
    from aligncombo.tables.exporting import Export
    from aligncombo.tables.filters import Filters
    from aligncombo.tables.inputs import open_inputs

    default = "jsonl" if str(output) == "-" else "parquet"
    export = Export(output, table_format(output_format, output) or default, Filters())
    entries, pairs = open_inputs(bitext, replace(files.reading(), tokenized=tokenized))
    if entries is not None:
        files.refuse("on a table", "encoding", "input_format", "sheet")
        o.refuse("on a table", set=settings, tokenized=tokenized, max_length=max_length)
        o.refuse("on a table", on_error=on_error == "skip")
        running.refuse("on a table")
    store = table_from_bitext(
        entries,
        progress(pairs, "Reading"),
        lang,
        pivot_lang=pivot_lang,
        side=side,
        threshold=threshold,
        max_length=max_length,
        options=o.settings(settings),
        on_error=on_error.value,
        workers=running.workers,
        progress=progress,
    )
    print(export.run(store).describe(output), file=sys.stderr)
