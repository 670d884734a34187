"""Excel workbooks, read and written a row at a time."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from itertools import chain
from typing import Any

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.formats.cells import cell_text, is_missing
from aligncombo.formats.sheets import Cells, Sheet
from aligncombo.storage.files import PathLike, replacing

MAX_ROWS, MAX_CELL = 1_048_576, 32_767
_EXACT = 10**15
"""Excel rounds whole numbers from here up."""
_ESCAPED = re.compile("_x(00[01][0-9A-Fa-f]|FFF[EF])_")
_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def open_workbook(path: PathLike, name: str | None) -> Sheet:
    """The sheet of that name, or else the first that is visible and holds something."""
    with _opened(path) as book:
        titles = [sheet.title for sheet in book.worksheets]
        filled = [s.title for s in book.worksheets if s.sheet_state == "visible" and _is_filled(s)]
    if name is None:
        title = (filled or titles)[0]
        if len(filled) > 1:
            warn(f"{path}: only the sheet {title!r} is read; --sheet names one of {filled[1:]}")
    elif not (title := {own.lower(): own for own in titles}.get(name.lower(), "")):
        raise AligncomboError(f"{path}: {unknown('sheet', name, titles)}")
    shown = f"{path}, sheet {title!r}" if len(titles) > 1 else str(path)
    return Sheet(path, shown, _rows(path, title))


@contextmanager
def _opened(path: PathLike, formulas: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        with open(path, "rb") as file:  # by its name, openpyxl would insist on a suffix
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
                book = load_workbook(file, read_only=True, data_only=not formulas)
            with closing(book):
                for sheet in book.worksheets:
                    sheet.reset_dimensions()  # some programs state too few rows
                yield book
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError, OSError):
        raise AligncomboError(
            f"{path}: not an Excel workbook, or a damaged one; save it again as .xlsx"
        ) from None


def _is_filled(sheet: Any) -> bool:
    return any(value is not None for row in sheet.values for value in row)


def _rows(path: PathLike, title: str) -> Iterator[Cells]:
    with _opened(path) as values, _opened(path, formulas=True) as typed:
        both = zip(values[title].iter_rows(), typed[title].iter_rows(), strict=True)
        for number, (computed, written) in enumerate(both, 1):
            cells = list(map(_value, computed, written))
            if any(cell_text(cell).strip() for cell in cells):
                yield number, cells


def _value(cell: Any, written: Any) -> Any:
    """What the cell shows. A formula that no program has worked out yet is its own text."""
    value = cell.value
    if value is None and written.data_type == "f" and cell.data_type == "n":
        return getattr(written.value, "text", written.value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return f"{value:0{len(cell.number_format)}}"
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    return value


@contextmanager
def new_workbook(
    path: PathLike, title: str, last_check: Callable[[], None] = lambda: None
) -> Iterator[Any]:
    """A write-only sheet, whose workbook takes the place of `path` on success."""
    from openpyxl import Workbook

    with replacing(path) as fresh:
        book = Workbook(write_only=True)
        sheet = book.create_sheet(title)
        # openpyxl keeps the rows in a temporary file. If that fails, it must be closed here, or
        # it fails again at exit. The archive is made in memory for the same reason.
        archive = io.BytesIO()
        try:
            yield sheet
            sheet.close()
            book.save(archive)
        except BaseException as error:
            with suppress(Exception):
                sheet.close()
            if type(error).__name__ == "SerialisationError":  # from lxml, if that is installed
                raise OSError(f"no room in the temporary folder ({error})") from None
            raise
        fresh.write_bytes(archive.getbuffer())
        last_check()


def workbook_cell(sheet: Any, value: Any) -> Any:
    """Text stays text, even `=1+1` and `007`; so does a value that Excel would change."""
    from openpyxl.cell.cell import WriteOnlyCell

    if is_missing(value) or value == "":
        return WriteOnlyCell(sheet)
    is_number = isinstance(value, int | float | Decimal) and -_EXACT < value < _EXACT
    is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    if is_number or (is_time and not getattr(value, "tzinfo", None)):
        return WriteOnlyCell(sheet, value)
    text = _ILLEGAL.sub(lambda match: f"_x{ord(match[0]):04X}_", cell_text(value))
    if len(text) > MAX_CELL:
        raise AligncomboError(
            f"a cell that begins {text[:30]!r} has {len(text):,} characters, and Excel holds "
            f"{MAX_CELL:,}; write .csv or .parquet instead"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    return cell


def write_workbook(path: PathLike, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with new_workbook(path, "aligncombo") as sheet:
        sheet.freeze_panes = "A2"
        for number, row in enumerate(chain([names], rows), 1):
            if number > MAX_ROWS:
                raise AligncomboError(
                    f"{path}: Excel holds {MAX_ROWS:,} rows; write .csv or .parquet instead"
                )
            sheet.append([workbook_cell(sheet, value) for value in row])
