"""A sheet of cells, as an Excel workbook or as CSV or TSV, by the file's suffix."""

import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.delimited import SEPARATORS, rows
from aligncombo.formats.files import Input
from aligncombo.formats.tables.plain import row_text
from aligncombo.formats.workbooks import new_workbook, workbook_cell
from aligncombo.storage.files import open_output, suffix_of

_WIDTHS = {
    "source": 24,
    "target": 24,
    "status": 28,
    "example": 70,
    "reworded": 70,
    "why this score": 110,
}


class Cell(NamedTuple):
    """The comment also holds a formula or a link, which cannot follow a row that moves."""

    text: str
    comment: str = ""


def read_sheet(path: Path, column: str) -> Iterator[tuple[int, list[Cell]]]:
    """Each row's number, and its cells with their text stripped. The header names `column`."""
    if suffix_of(path) == ".xlsx":
        yield from _workbook_rows(path)
        return
    source = Input(path)
    # Only the header shows the separator, since the other rows are full of prose.
    headers = (line for _, line in source.head if column in line.lower())
    header = max(headers, key=lambda line: max(map(line.count, SEPARATORS)), default=",")
    for number, texts in rows(source, max(SEPARATORS, key=header.count), quoted=True):
        yield number, [Cell(text.strip()) for text in texts]


def _workbook_rows(path: Path) -> Iterator[tuple[int, list[Cell]]]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(path)
        if len(book.sheetnames) > 1:
            raise AligncomboError(
                f"{path}: a rebuild would lose its other sheets; move them to another file"
            )
        sheet = values = book.worksheets[0]
        if any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row):
            values = load_workbook(path, data_only=True).worksheets[0]
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise AligncomboError(f"{path}: not an Excel workbook; save it again as .xlsx") from None
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield (
            number,
            [_read_cell(path, cell, values.cell(number, k)) for k, cell in enumerate(row, 1)],
        )


def _read_cell(path: Path, cell: Any, computed: Any) -> Cell:
    remarks = [cell.comment.text] if cell.comment else []
    if cell.data_type == "f":
        if computed.value is None and computed.data_type == "n":
            raise AligncomboError(
                f"{path}: the formula in {cell.coordinate} has no saved value; "
                "save the sheet from a spreadsheet program, or type the value"
            )
        remarks.append(f"Formula: {getattr(cell.value, 'text', cell.value)}")
    if cell.hyperlink and cell.hyperlink.target not in (None, computed.value):
        remarks.append(f"Link: {cell.hyperlink.target}")
    return Cell("" if computed.value is None else str(computed.value).strip(), "\n".join(remarks))


def write_sheet(
    path: Path,
    head: Sequence[Sequence[Cell]],
    body: Sequence[Sequence[Any]],
    choices: Sequence[str],
    last_check: Callable[[], None],
) -> None:
    """The last row of `head` names the columns. `last_check` runs just before the file is replaced.

    In a workbook, the first column offers the `choices`. Text stays text, even `=1+1`.
    """
    if suffix_of(path) == ".xlsx":
        with new_workbook(path, "review", last_check) as sheet:
            _fill(sheet, head, body, choices)
        return
    with open_output(path) as out:
        out.write("\ufeff")  # or Excel takes UTF-8 for Windows-1252
        separator = "," if suffix_of(path) == ".csv" else "\t"
        for row in [*head, *body]:
            out.write(row_text([c.text if isinstance(c, Cell) else c for c in row], separator))
        last_check()


def _fill(
    sheet: Any,
    head: Sequence[Sequence[Cell]],
    body: Sequence[Sequence[Any]],
    choices: Sequence[str],
) -> None:
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    first = len(head) + 1
    sheet.freeze_panes = f"D{first}"
    for k, name in enumerate(head[-1], 1):
        sheet.column_dimensions[get_column_letter(k)].width = _WIDTHS.get(name.text, 12)
    sheet.data_validations.append(
        DataValidation("list", f'"{",".join(choices)}"', sqref=f"A{first}:A1048576")
    )
    for row in [*head, *body]:
        sheet.append([_written_cell(sheet, value) for value in row])


def _written_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.comments import Comment

    content, comment = value if isinstance(value, Cell) else (value, "")
    cell = workbook_cell(sheet, content)
    if comment:
        cell.comment = Comment(comment, "")
    return cell
