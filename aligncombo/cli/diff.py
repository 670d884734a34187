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
from aligncombo.storage.files import PathLike
from aligncombo.storage.outputs import same_file


def _compared(name: str, given: paths.Given) -> list[PathLike]:
    """The page of an earlier run may lie in a folder that is compared, and be written again."""
    from aligncombo.report.diff_output import is_diff_page

    files, output = list(DOCUMENTS.reads([name], given)), given["output"]
    if Path(name).is_dir() and is_diff_page(output):
        return [file for file in files if not same_file(file, output)]
    return files


_VERSION = paths.Mark(reads=_compared)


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
    threshold: Annotated[
        float | None, o.text("T", "The least same_meaning of a reworded sentence, 0 to 1.")
    ] = None,
    encoding: o.Encoding = None,
    on_error: Annotated[
        o.Errors, Option(help="On a sentence too long: stop, or call it changed.")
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

    Documents are plain text, Markdown, HTML, .docx or PDF. The files of two folders match by name.
    -o diff.html writes one page with the two texts side by side.
    """
    from aligncombo.core.edits import THRESHOLD
    from aligncombo.documents.comparing import checked_settings
    from aligncombo.documents.diffing import revise
    from aligncombo.report.diff_output import diff_format, write_diff
    from aligncombo.report.progress import progress

    layout = diff_format(output, output_format)
    settings = checked_settings(lang, preset, split, encoding, on_error.value, None, adding.chosen)
    least = THRESHOLD if threshold is None else threshold
    revisions = revise(Path(old), Path(new), settings, running.workers, progress, least, output)
    write_diff(revisions, (old, new), output, layout, least)
    if exit_code and any(d.changes_meaning for own in revisions for d in own.differences):
        raise Exit(1)
