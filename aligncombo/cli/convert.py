"""`aligncombo convert`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aligncombo.cli import options as o
from aligncombo.cli import table_options as t
from aligncombo.cli.file_options import LinkFiles
from aligncombo.cli.paths import Given, Mark, corpus_files, output_files
from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import PathLike
from aligncombo.storage.outputs import check_outputs, same_file


def _is_merged_into(paths: list[str]) -> bool:
    """Whether the output is one of several inputs, which only tables allow."""
    *inputs, output = paths
    return len(inputs) > 1 and any(same_file(path, output) for path in inputs)


def _read(paths: list[str], given: Given) -> list[PathLike]:
    *inputs, output = paths
    if _is_merged_into(paths):
        inputs = [path for path in inputs if not same_file(path, output)]
    return corpus_files(inputs, given)


def _written(paths: list[str], given: Given) -> list[PathLike]:
    return output_files(paths[-1], given)


_CONVERTED = Mark(reads=_read, writes=_written)


def convert(
    paths: Annotated[
        list[str],
        Argument(metavar="IN... OUT", help="The inputs, then the output; - is standard."),
        _CONVERTED,
    ],
    files: LinkFiles,
    filtering: t.Filtering,
    output_format: Annotated[
        str | None,
        Option(
            "--format",
            metavar="F",
            help="The output's format, as for `align` or `table`; rows-parquet for pairs in "
            "Parquet. By default, its suffix says.",
        ),
    ] = None,
    swap: Annotated[bool, Option("--swap", help="Exchange the pairs' source and target.")] = False,
    lang: o.Lang = None,
) -> None:
    """Convert alignments, or paraphrase tables, from any format to any. Several tables merge."""
    from aligncombo.formats import writing
    from aligncombo.formats.tables.beside import Beside
    from aligncombo.formats.tables.writing import is_for_tables
    from aligncombo.tables.inputs import language_of, open_inputs

    *inputs, output = paths
    if not inputs:
        raise AligncomboError("give an input and an output, as in: convert gold.json gold.tsv")
    beside, tables_expected = Beside(), is_for_tables(output_format, output)
    tables_expected |= bool(filtering.extend)
    entries, pairs = open_inputs(inputs, files.reading(), tables_expected, beside)
    if entries is not None:
        from aligncombo.report.progress import progress
        from aligncombo.tables.replacing import Replaced
        from aligncombo.tables.store import Store

        files.refuse("on a table", "encoding", "input_format", "sheet")
        o.refuse("on a table", swap=swap)
        replaced = None
        if _is_merged_into(paths):
            replaced = Replaced(output, files.reading().format, files.encoding)
        export = filtering.export(Path(output), output_format, replaced)
        entries = progress(entries, "Reading", unit="entries")
        store = Store.of(entries, language_of(inputs, lang), beside)
        summary = export.run(store.merge(several=len(inputs) > 1))
        print(summary.describe(output), file=sys.stderr)
        return
    if _is_merged_into(paths):
        check_outputs([output], inputs)
    filtering.refuse("on sentence pairs")
    o.refuse("on sentence pairs", lang=lang)
    chosen = writing.output_format(output_format, output) or (output == "-" and "jsonl")
    if not chosen:
        formats = ", ".join(writing.OUTPUT_FORMATS)
        raise AligncomboError(f"{output}: the suffix names no format; pass --format: {formats}")
    checked = (r.checked() if r.alignment or r.row.problem else r for r in pairs)
    writing.write_records((r.swapped() if swap else r for r in checked), output, chosen)
