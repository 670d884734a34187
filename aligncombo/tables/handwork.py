"""Tells the files that hold a person's work, which no output may replace."""

import json
import os
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import islice, zip_longest
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.core.rows import GOLD_KEY
from aligncombo.formats.files import Input
from aligncombo.formats.opening import first_bytes, named_header
from aligncombo.formats.sheets import HEAD_ROWS, plain_cell
from aligncombo.storage.files import PathLike

_KEY = "key_v1"
_GOLD = "gold from the editor, which only `annotate -o` updates"
_SHEET = "a review sheet with marks or notes, which only --review updates"


def refuse_handwork(path: PathLike) -> None:
    """Refuse to write over a marked review sheet, or over gold from the editor."""
    if str(path) == "-" or not os.path.isfile(path):
        return
    with warnings.catch_warnings(action="ignore"):
        work = _in_workbook(path) if first_bytes(path) == b"PK\x03\x04" else _in_text(path)
    if work:
        raise AligncomboError(
            f"{path} is {work}, so it is left as it is; give the output another name, "
            "or delete the file first"
        )


def _in_text(path: PathLike) -> str | None:
    try:
        source = Input(path)
    except AligncomboError:  # not text
        return None
    if any(map(_is_gold, source.sample)):
        return _GOLD
    if not (header := named_header(source, [_KEY])):
        return None
    sheet, line, names = header
    try:
        return _SHEET if _is_marked(names, (cells for _, cells in sheet.rows(line))) else None
    except AligncomboError:  # we write no such rows, so someone has changed it
        return _SHEET


def _is_gold(line: str) -> bool:
    with suppress(ValueError, RecursionError, AttributeError):
        return GOLD_KEY in line and json.loads(line).keys() >= {GOLD_KEY, "reviewed"}
    return False


def _in_workbook(path: PathLike) -> str | None:
    from openpyxl import load_workbook

    with (
        suppress(zipfile.BadZipFile, KeyError, SyntaxError, ValueError, OSError),
        open(path, "rb") as file,
        zipfile.ZipFile(path) as archive,
        closing(load_workbook(file, read_only=True)) as book,
    ):
        has_comments = any("comment" in name.lower() for name in archive.namelist())
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state too few rows
            rows = sheet.values
            for cells in islice(rows, HEAD_ROWS):
                if _KEY in (names := list(map(plain_cell, cells))):
                    has_more = has_comments or len(book.worksheets) > 1
                    return _SHEET if has_more or _is_marked(names, rows) else None
    return None


def _is_marked(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> bool:
    """Whether a row has something outside the columns that we fill in."""
    from aligncombo.tables.review import HEADER

    ours = set(map(plain_cell, HEADER)) - {"mark"}
    return any(
        name not in ours and cell is not None and str(cell).strip()
        for row in rows
        for name, cell in zip_longest(names, row)
    )
