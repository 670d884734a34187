"""`aligncombo diff`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from aligncombo.cli import options as o
from aligncombo.cli import paths
from aligncombo.cli.model_options import Adding
from aligncombo.cli.pair import DOCUMENTS, Preset, Split
from aligncombo.cli.running import Device, Running

_VERSION = paths.Mark(reads=lambda name, given: DOCUMENTS.reads([name], given))


class Layout(StrEnum):
    jsonl = "jsonl"
    text = "text"
    html = "html"
    csv = "csv"
    tsv = "tsv"
    xlsx = "xlsx"
    parquet = "parquet"


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="A document or a folder."), _VERSION],
    new: Annotated[str, Argument(metavar="NEW", help="Its other version."), _VERSION],
    adding: Adding,
    running: Running,
    preset: Preset = None,
    lang: o.Lang = None,
    split: Split = None,
    encoding: o.Encoding = None,
    on_error: Annotated[
        o.Errors, Option(help="On a folder's bad file, or a sentence too long: stop, or go on.")
    ] = o.Errors.fail,
    exit_code: Annotated[
        bool,
        Option("--exit-code", help="Exit with 1 if a sentence was changed, added or removed."),
    ] = False,
    output_format: Annotated[
        Layout | None,
        Option(
            "--format",
            case_sensitive=False,
            help="By default text on a terminal, or else the suffix's, or jsonl.",
        ),
    ] = None,
    output: o.Output = None,
    device: Device = None,
) -> None:
    """Say what was reworded and what changed in meaning between two versions of a document.

    Documents are plain text, Markdown, HTML or .docx, and the files of two folders match by name.
    -o diff.html writes one page with the two texts side by side.
    """
    from aligncombo.documents.comparing import checked_settings
    from aligncombo.documents.diffing import revise
    from aligncombo.report.diff_output import diff_format, write_diff
    from aligncombo.report.progress import progress

    layout = diff_format(output, output_format)
    settings = checked_settings(lang, preset, split, encoding, on_error.value, None, adding.chosen)
    revisions = revise(Path(old), Path(new), settings, running.workers, progress)
    write_diff(revisions, (old, new), output, layout)
    if exit_code and any(d.changes_meaning for own in revisions for d in own.differences):
        raise Exit(1)
