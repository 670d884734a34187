"""A sheet of cells, as an Excel workbook or as CSV or TSV, by the file's suffix."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.delimited import SEPARATORS, rows
from aligncombo.formats.files import Input
from aligncombo.formats.office import has_drawings, workbook_bytes
from aligncombo.formats.sheet_writing import write_delimited
from aligncombo.formats.tables.marked import KEY
from aligncombo.formats.workbooks import (
    load_book,
    new_workbook,
    reading_workbook,
    saving,
    unescaped,
    workbook_cell,
)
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


Rows = Iterator[tuple[int, list[Cell]]]


def read_sheet(path: Path, column: str) -> Rows:
    """Each row's number, and its cells with their text stripped. The header names `column`."""
    if suffix_of(path) == ".xlsx":
        return _Workbook(path, column).rows()
    return _text_rows(path, column)


def _text_rows(path: Path, column: str) -> Rows:
    source = Input(path)
    # Only the header shows the separator, since the other rows are full of prose.
    headers = (line for _, line in source.head if column in line.lower())
    header = max(headers, key=lambda line: max(map(line.count, SEPARATORS)), default=",")
    for number, texts in rows(source, max(SEPARATORS, key=header.count)):
        yield number, [Cell(text.strip()) for text in texts]


class _Typed:
    """The numbers, dates and booleans of the sheet that is being replaced, with their formats.

    A review passes them on as text. Where the text comes back in its row and column, so do they.
    """

    def __init__(self) -> None:
        self._cells: dict[tuple[str, str, str], list[Any]] = {}

    def add(self, key: str, name: str, cell: Any) -> None:
        if cell.value is not None:
            self._cells.setdefault((key.lower(), name, _text(cell)), []).append(cell)

    def restore(self, key: str, name: str, cell: Any) -> None:
        if not isinstance(cell.value, str):
            return
        for own in (name, ""):  # a column that had no name has been given one
            if found := self._cells.get((key.lower(), own, _text(cell))):
                old = found.pop(0)
                if old.data_type != "s":
                    cell.value, cell.number_format = old.value, old.number_format
                return


class _Workbook:
    """A saved workbook, whose review is the first sheet that names `column`."""

    def __init__(self, path: Path, column: str) -> None:
        self._path, self._column = path, column
        with reading_workbook(path):
            data = workbook_bytes(path)
            self.book = load_book(data)
            sheets = self.book.worksheets
            self.sheet = next((s for s in sheets if self._header(s)), sheets[0])
            self._values = self.sheet
            if any(cell.data_type == "f" for cell in _filled(self.sheet)):
                self._values = load_book(data, data_only=True)[self.sheet.title]
            if len(self.book.sheetnames) > 1 and has_drawings(path):
                raise AligncomboError(
                    f"{path}: a rebuild would lose its pictures and shapes; move them elsewhere"
                )

    def _header(self, sheet: Any) -> Any:
        """The cell that names the column."""
        return next((c for c in _filled(sheet) if _text(c).lower() == self._column), None)

    def rows(self) -> Rows:
        widths: dict[int, int] = {}
        for cell in _filled(self.sheet):
            widths[cell.row] = max(cell.column, widths.get(cell.row, 0))
        for number in range(1, max(widths, default=0) + 1):
            places = [(number, k + 1) for k in range(widths.get(number, 0))]
            both = [(self.sheet.cell(*place), self._values.cell(*place)) for place in places]
            yield number, [_read_cell(self._path, *cells) for cells in both]

    def typed(self) -> _Typed:
        typed, values = _Typed(), self._values
        if header := self._header(values):
            for cell in _filled(values):
                is_body = cell.row > header.row
                key = _text(values.cell(cell.row, header.column)) if is_body else ""
                typed.add(key, _text(values.cell(header.row, cell.column)) if is_body else "", cell)
        return typed

    def emptied(self) -> Any:
        """A new sheet, with the review's name and place."""
        title, place = self.sheet.title, self.book.index(self.sheet)
        self.book.remove(self.sheet)
        return self.book.create_sheet(title, place)


def _filled(sheet: Any) -> list[Any]:
    # openpyxl's own iterators would make every empty cell up to the last that has a format.
    return [cell for cell in sheet._cells.values() if cell.value is not None or cell.comment]


def _text(cell: Any) -> str:
    return "" if cell.value is None else unescaped(str(cell.value)).strip()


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
    return Cell(_text(computed), "\n".join(remarks))


def write_sheet(
    path: Path,
    head: Sequence[Sequence[Cell]],
    body: Sequence[Sequence[Any]],
    choices: Sequence[str],
    last_check: Callable[[], None],
) -> None:
    """The last row of `head` names the columns. `last_check` runs just before the file is replaced.

    In a workbook, the first column offers the `choices`. Text stays text, even `=1+1`.
    The workbook's other sheets stay.
    """
    if suffix_of(path) == ".xlsx":
        old = _Workbook(path, KEY) if path.exists() else None
        typed = old.typed() if old else _Typed()
        if old and len(old.book.sheetnames) > 1:
            with saving(old.book, path, last_check):
                _fill(old.emptied(), head, body, choices, typed)
        else:  # which needs less memory
            with new_workbook(path, "review", last_check) as sheet:
                _fill(sheet, head, body, choices, typed)
        return
    with open_output(path) as out:
        out.write("\ufeff")  # or Excel takes UTF-8 for Windows-1252
        texts = ([c.text if isinstance(c, Cell) else c for c in row] for row in [*head, *body])
        write_delimited(out, texts, suffix_of(path)[1:])
        last_check()


def _fill(
    sheet: Any,
    head: Sequence[Sequence[Cell]],
    body: Sequence[Sequence[Any]],
    choices: Sequence[str],
    typed: _Typed,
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
    names = [name.text for name in head[-1]]
    at_key = [name.lower() for name in names].index(KEY)
    for number, row in enumerate([*head, *body], 1):
        cells = [_written_cell(sheet, value) for value in row]
        key = _text(cells[at_key]) if number >= first else ""
        for k, cell in enumerate(cells):
            typed.restore(key, names[k] if number >= first else "", cell)
        sheet.append(cells)


def _written_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.comments import Comment

    content, comment = value if isinstance(value, Cell) else (value, "")
    cell = workbook_cell(sheet, content)
    if comment:
        cell.comment = Comment(comment, "")
    return cell
