"""A sheet of cells, as an Excel workbook or as CSV or TSV, by the file's suffix."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.delimited import Row, guess_separator, rows
from aligncombo.formats.files import Input
from aligncombo.formats.tables.plain import row_text
from aligncombo.storage.files import open_output, replacing, suffix_of


def read_sheet(path: Path) -> Iterator[Row]:
    """Each row's number, and its cells as stripped text."""
    if suffix_of(path) == ".xlsx":
        found = _workbook_rows(path)
    else:
        source = Input(path)
        found = rows(source, guess_separator(source) or ",", quoted=True)
    return ((number, [cell.strip() for cell in cells]) for number, cells in found)


def _workbook_rows(path: Path) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(path, data_only=True)
    except (zipfile.BadZipFile, KeyError):
        raise AligncomboError(f"{path}: not an Excel workbook; save it again as .xlsx") from None
    if len(book.worksheets) > 1:
        raise AligncomboError(
            f"{path}: a rebuild would lose its other sheets; move them to another file"
        )
    for number, cells in enumerate(book.worksheets[0].values, 1):
        yield number, ["" if cell is None else str(cell) for cell in cells]


def write_sheet(
    path: Path, header: Sequence[str], body: Iterable[list[Any]], choices: Sequence[str]
) -> None:
    """In a workbook, the first column offers the `choices`. Text stays text, even `=1+1`."""
    if suffix_of(path) != ".xlsx":
        with open_output(path) as out:
            out.write("\ufeff")  # or Excel takes UTF-8 for Windows-1252
            separator = "," if suffix_of(path) == ".csv" else "\t"
            out.writelines(row_text(row, separator) for row in chain([list(header)], body))
        return
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    sheet.freeze_panes = "D2"
    for k, name in enumerate(header, 1):
        wide = {"source": 24, "target": 24, "status": 28, "example": 70, "reworded": 70}
        sheet.column_dimensions[get_column_letter(k)].width = wide.get(name, 12)
    sheet.data_validations.append(
        DataValidation("list", f'"{",".join(choices)}"', sqref="A2:A1048576")
    )

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        return text

    for row in chain([list(header)], body):
        sheet.append(list(map(cell, row)))
    with replacing(path) as fresh:
        book.save(fresh)
