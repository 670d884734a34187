"""Writes a diff: for a terminal, as a page, as JSON Lines or as a sheet."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from aligncombo.core.rows import Row
from aligncombo.documents.differences import KEYS, Revision
from aligncombo.formats.jsonl import line_of
from aligncombo.formats.result_rows import sheet_row
from aligncombo.formats.sheet_writing import check_sheet_output, sheet_format, write_sheet
from aligncombo.storage.files import open_output, suffix_of

_SIGNATURE = b'<meta name="generator" content="aligncombo diff">'


def is_diff_page(path: Path | None) -> bool:
    """Whether an earlier run wrote it. Such a page is no document of the folder that it lies in."""
    if not path or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return _SIGNATURE in file.read(1000)


def diff_format(path: Path | None, chosen: str | None) -> str:
    """The format to write, checked before any work is done."""
    if suffix_of(path or "") in (".html", ".htm"):
        usual = "html"
    else:
        usual = sheet_format(path) or ("text" if path is None and sys.stdout.isatty() else "jsonl")
    check_sheet_output(path, chosen or usual)
    return chosen or usual


def write_diff(
    revisions: Sequence[Revision],
    paths: tuple[str, str],
    path: Path | None,
    name: str,
    threshold: float,
) -> None:
    records = (own.to_dict() for revision in revisions for own in revision.differences)
    if name not in ("text", "html", "jsonl"):
        write_sheet((sheet_row(Row(), {}, record, name) for record in records), path, name, KEYS)
        return
    with open_output(path) as out:
        if name == "text":
            from aligncombo.report.diff_terminal import show_diff

            show_diff(revisions, out)
        elif name == "html":
            from aligncombo.report.diff_page import diff_page

            out.write(diff_page(revisions, paths, threshold))
        else:
            out.writelines(map(line_of, records))
