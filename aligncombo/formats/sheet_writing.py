"""Writes rows of named values as CSV, TSV, an Excel workbook or Parquet."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.cells import as_cell, cell_text
from aligncombo.formats.workbooks import write_workbook
from aligncombo.storage.files import PathLike, open_output, suffix_of
from aligncombo.storage.spool import Spool

SHEET_FORMATS = ("csv", "tsv", "xlsx", "parquet")
_NEGATIVE = re.compile(r"-\d+(?:[.,]\d+)?")
_ROWS_AHEAD = 1000


class SheetRow(NamedTuple):
    """`types` has Parquet's type for the columns whose values don't tell it."""

    values: Mapping[str, Any]
    types: Mapping[str, str] = {}


def sheet_format(path: PathLike | None) -> str | None:
    """The sheet that the file's suffix stands for."""
    name = suffix_of(path or "")[1:]
    return name if name in SHEET_FORMATS else None


def refuse_sheet(path: PathLike | None, content: str) -> None:
    if sheet_format(path):
        raise AligncomboError(f"{path}: the suffix stands for a sheet, and this is {content}")


def check_sheet_output(path: PathLike | None, name: str) -> None:
    if name in ("xlsx", "parquet") and (str(path or "-") == "-" or str(path).endswith(".gz")):
        raise AligncomboError(f"{name} is binary and compressed; give a file, as in -o out.{name}")


def write_sheet(
    rows: Iterable[SheetRow], path: PathLike | None, name: str, if_empty: Sequence[str] = ()
) -> None:
    """Rows may differ in their columns, so a file's rows wait on disk until all are known."""
    check_sheet_output(path, name)
    columns = _Columns(name == "parquet")
    if str(path or "-") == "-":
        rows = iter(rows)
        ahead = list(map(columns.note, islice(rows, _ROWS_AHEAD)))
        _write(chain(ahead, map(columns.check, rows)), columns, path, name, if_empty)
    else:
        with Spool(map(columns.note, rows)) as waiting:
            _write(waiting, columns, path, name, if_empty)


class _Columns:
    """The columns so far, in their order, each with the types of its values."""

    def __init__(self, typed: bool) -> None:
        self.names: list[str] = []
        self.types: dict[str, set[str]] = {}
        self.is_ascii = True
        self._typed = typed

    def note(self, row: SheetRow) -> Mapping[str, Any]:
        if not row.values.keys() <= self.types.keys():
            # A new column goes before the one that follows it in its row, so that ours stay last.
            place = len(self.names)
            for name in reversed(list(row.values)):
                if name not in self.types:
                    self.types[name] = set()
                    self.names.insert(place, name)
                place = self.names.index(name)
        if self.is_ascii:
            self.is_ascii = all(map(str.isascii, map(str, chain(*row.values.items()))))
        if self._typed:
            from aligncombo.formats.parquet_rows import type_of

            for name, value in row.values.items():
                if name in row.types or value is not None:
                    self.types[name].add(row.types.get(name) or type_of(value))
        return row.values

    def check(self, row: SheetRow) -> Mapping[str, Any]:
        for name in row.values.keys() - self.types.keys():
            raise AligncomboError(
                f"the column {name!r} first comes after the header was printed; "
                "write to a file with -o, or use --format jsonl"
            )
        return row.values


def _write(
    rows: Iterable[Mapping[str, Any]],
    columns: _Columns,
    path: PathLike | None,
    name: str,
    if_empty: Sequence[str],
) -> None:
    names = columns.names or if_empty
    cells: Iterator[Sequence[Any]] = ([row.get(own) for own in names] for row in rows)
    if name == "xlsx":
        write_workbook(path or "", names, cells)
    elif name == "parquet":
        from aligncombo.formats.parquet_rows import common_type, write_parquet

        types = {own: common_type(columns.types.get(own, set())) for own in names}
        write_parquet(path or "", types, cells)
    else:
        with open_output(path) as out:
            if name == "csv" and str(path).lower().endswith(".csv") and not columns.is_ascii:
                out.write("\ufeff")  # or Excel takes UTF-8 for Windows-1252
            write_delimited(out, chain([names] if names else [], cells), name)


def write_delimited(out: TextIO, rows: Iterable[Iterable[Any]], name: str) -> None:
    writer = csv.writer(out, delimiter="," if name == "csv" else "\t", lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(value: Any) -> str:
    text = cell_text(value)
    return text if _NEGATIVE.fullmatch(text) else as_cell(text)
