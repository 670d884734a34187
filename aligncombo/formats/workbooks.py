"""Excel workbooks, read and written a row at a time."""

import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.formats.cells import cell_text, is_missing
from aligncombo.formats.office import DAMAGED, workbook_bytes
from aligncombo.formats.sheets import HEAD_ROWS, REVIEW_KEY, Cells, Sheet
from aligncombo.storage.files import PathLike, replacing

MAX_ROWS, MAX_CELL = 1_048_576, 32_767
_EXACT = 10**15
"""Excel rounds whole numbers from here up."""
_FIRST_DAY = datetime.date(1900, 3, 1)
"""Excel has no day before 1900, and programs disagree about that year's first two months."""
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_ILLEGAL = "\x00-\x08\x0b-\x1f\ufffe\uffff"
_TO_ESCAPE = re.compile(f"[{_ILLEGAL}]|_(?=x[0-9A-Fa-f]{{4}}[_{_ILLEGAL}])")


def open_workbook(path: PathLike, name: str | None) -> Sheet:
    """The sheet of that name, or else our review, or the first visible one that holds something."""
    with reading_workbook(path):
        data = workbook_bytes(path)
        with _streamed(data) as book:
            titles = [sheet.title for sheet in book.worksheets]
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            filled = [sheet.title for sheet in visible if _is_filled(sheet)]
            reviews = [sheet.title for sheet in visible if len(filled) > 1 and _is_review(sheet)]
    if name is None and reviews:
        title = reviews[0]
    elif name is None:
        title = (filled or titles)[0]
        if len(filled) > 1:
            warn(f"{path}: only the sheet {title!r} is read; --sheet names one of {filled[1:]}")
    elif not (title := {own.lower(): own for own in titles}.get(name.lower(), "")):
        raise AligncomboError(f"{path}: {unknown('sheet', name, titles)}")
    shown = f"{path}, sheet {title!r}" if len(titles) > 1 else str(path)
    return Sheet(path, shown, _rows(path, data, title))


@contextmanager
def reading_workbook(path: PathLike) -> Iterator[None]:
    try:
        yield
    except DAMAGED:
        raise AligncomboError(
            f"{path}: not an Excel workbook, or a damaged one; save it again as .xlsx"
        ) from None


def load_book(data: bytes, **options: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
        return load_workbook(io.BytesIO(data), **options)


def _streamed(data: bytes, formulas: bool = False) -> closing[Any]:
    book = load_book(data, read_only=True, data_only=not formulas)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state too few rows
    return closing(book)


def _is_filled(sheet: Any) -> bool:
    return any(value is not None for row in sheet.values for value in row)


def _is_review(sheet: Any) -> bool:
    top = chain.from_iterable(islice(sheet.values, HEAD_ROWS))
    return any(str(value).strip().lower() == REVIEW_KEY for value in top)


def _rows(path: PathLike, data: bytes, title: str) -> Iterator[Cells]:
    with reading_workbook(path), _streamed(data) as values, _streamed(data, formulas=True) as typed:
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
    return unescaped(value) if isinstance(value, str) else value


def unescaped(text: str) -> str:
    """A workbook holds a character that XML forbids as `_x000D_`, and an emoji at times as two."""
    text, count = _ESCAPED.subn(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if count else text


@contextmanager
def new_workbook(
    path: PathLike, title: str, last_check: Callable[[], None] = lambda: None
) -> Iterator[Any]:
    """A write-only sheet, whose workbook takes the place of `path` on success."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    with saving(book, path, last_check):
        sheet = book.create_sheet(title)
        try:
            yield sheet
            sheet.close()
        except BaseException:
            # openpyxl keeps the rows in a temporary file. If that fails, it must be closed here,
            # or it fails again at exit.
            with suppress(Exception):
                sheet.close()
            raise


@contextmanager
def saving(book: Any, path: PathLike, last_check: Callable[[], None]) -> Iterator[None]:
    """On success, the workbook takes the place of `path`."""
    with replacing(path) as fresh:
        archive = io.BytesIO()  # an archive that failed on disk would fail again at exit
        try:
            yield
            book.save(archive)
        except Exception as error:
            if type(error).__name__ == "SerialisationError":  # from lxml
                raise OSError(f"no room in the temporary folder ({error})") from None
            raise
        fresh.write_bytes(archive.getbuffer())
        last_check()


def _fits_excel(value: Any) -> bool:
    """Whether it is a number or a time that Excel holds unchanged."""
    if getattr(value, "tzinfo", None):
        return False
    if isinstance(value, datetime.date):
        return value.toordinal() >= _FIRST_DAY.toordinal()
    if isinstance(value, datetime.timedelta):
        return value >= datetime.timedelta()
    if isinstance(value, Decimal) and Decimal(f"{float(value):.15g}") != value:
        return False
    is_number = isinstance(value, int | float | Decimal) and -_EXACT < value < _EXACT
    return is_number or isinstance(value, datetime.time)


def workbook_cell(sheet: Any, value: Any) -> Any:
    """Text stays text, even `=1+1` and `007`; so does a value that Excel would change."""
    from openpyxl.cell.cell import WriteOnlyCell

    if is_missing(value) or value == "":
        return WriteOnlyCell(sheet)
    if _fits_excel(value):
        return WriteOnlyCell(sheet, value)
    text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell_text(value))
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
