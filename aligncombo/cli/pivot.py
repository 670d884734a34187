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
from aligncombo.core.errors import AligncomboError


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
    from aligncombo.formats.database import database
    from aligncombo.formats.tables import writing
    from aligncombo.language.languages import language
    from aligncombo.report.progress import progress, working
    from aligncombo.tables import pivoting
    from aligncombo.tables.bitext import count_bitext
    from aligncombo.tables.inputs import open_inputs

    chosen = writing.table_format(output_format, output) or "parquet"
    lang = language(lang).code
    langs = (lang, pivot_lang or ("fr" if lang == "en" else "en"))[:: 1 if side == 1 else -1]
    entries, pairs = open_inputs(bitext, replace(files.reading(), tokenized=tokenized))
    with database("2GB") as db:
        if entries is not None:
            given = {
                "columns": files.columns,
                "set": settings,
                "tokenized": tokenized,
                "max_length": max_length,
            }
            o.refuse("on a table", **given, on_error=on_error == "skip")
            running.refuse("on a table")
            pivoting.load_translations(db, entries)
        else:
            count_bitext(
                db,
                progress(pairs, "Reading"),
                langs,
                options=o.settings(settings),
                longest=max_length or pivoting.MAX_LENGTH,
                on_error=on_error.value,
                **vars(running),
                watch=lambda results, total: progress(results, "Aligning", total),
            )
        with working("Summing over pivots"):
            if not (size := pivoting.pivot(db, side == 2, threshold)):
                raise AligncomboError("no two phrases share a translation; give a larger bitext")
            dropped = writing.write_table(db, "FROM paraphrases", output, chosen, lang)
    print(f"Wrote {size - dropped.total():,} entries to {output}", file=sys.stderr)
    for reason, count in dropped.items():
        print(f"  {count:,} left out: {reason}", file=sys.stderr)
