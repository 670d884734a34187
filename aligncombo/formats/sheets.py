"""A sheet of cells, as an Excel workbook or as CSV or TSV, by the file's suffix."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.delimited import guess_separator, rows
from aligncombo.formats.files import Input
from aligncombo.formats.tables.plain import row_text
from aligncombo.storage.files import open_output, replacing, suffix_of

_WIDTHS = {"source": 24, "target": 24, "status": 28, "example": 70, "reworded": 70}


class Cell(NamedTuple):
    """The comment also holds a formula or a link, which cannot follow a row that moves."""

    text: str
    comment: str = ""


def read_sheet(path: Path) -> Iterator[tuple[int, list[Cell]]]:
    """Each row's number, and its cells with their text stripped."""
    if suffix_of(path) == ".xlsx":
        yield from _workbook_rows(path)
        return
    source = Input(path)
    for number, texts in rows(source, guess_separator(source) or ",", quoted=True):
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
        with replacing(path) as fresh:
            fresh.write_bytes(_workbook(head, body, choices))
            last_check()
        return
    with open_output(path) as out:
        out.write("\ufeff")  # or Excel takes UTF-8 for Windows-1252
        separator = "," if suffix_of(path) == ".csv" else "\t"
        for row in [*head, *body]:
            out.write(row_text([c.text if isinstance(c, Cell) else c for c in row], separator))
        last_check()


def _workbook(
    head: Sequence[Sequence[Cell]], body: Sequence[Sequence[Any]], choices: Sequence[str]
) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("review")
    first = len(head) + 1
    sheet.freeze_panes = f"D{first}"
    for k, name in enumerate(head[-1], 1):
        sheet.column_dimensions[get_column_letter(k)].width = _WIDTHS.get(name.text, 12)
    sheet.data_validations.append(
        DataValidation("list", f'"{",".join(choices)}"', sqref=f"A{first}:A1048576")
    )
    # openpyxl keeps the rows in a temporary file. If that fails, it must be closed here, or it
    # fails again at exit. The archive is made in memory for the same reason.
    archive = io.BytesIO()
    try:
        for row in [*head, *body]:
            sheet.append([_written_cell(sheet, value) for value in row])
        sheet.close()
        book.save(archive)
    except BaseException as error:
        with suppress(Exception):
            sheet.close()
        if type(error).__name__ == "SerialisationError":  # from lxml, if that is installed
            raise OSError(f"no room in the temporary folder ({error})") from None
        raise
    return archive.getvalue()


def _written_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.comments import Comment

    if not isinstance(value, str | Cell):
        return WriteOnlyCell(sheet, value)  # a bare value would take over the last cell's comment
    text, comment = Cell(value) if isinstance(value, str) else value
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
    cell.data_type = "s"
    if comment:
        cell.comment = Comment(comment, "")
    return cell
