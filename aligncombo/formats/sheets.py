"""Rows of cells, whether from a CSV or TSV file, an Excel workbook or a Parquet file."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.cells import typed_text
from aligncombo.storage.files import PathLike

Cells = tuple[int, list[Any]]
"""A row's number, and its values."""
HEAD_ROWS = 200
REVIEW_KEY = "key v1"
"""The column that tells a review sheet. Its name holds the sheet's format version."""


class Sheet:
    """A sheet to be read once, whose first rows can be looked at beforehand.

    A file that declares `types` also declares its columns' names, which are its first row.
    """

    separator = ""
    unit = "row"

    def __init__(
        self, path: PathLike, name: str, rows: Iterator[Cells], types: Sequence[str] = ()
    ) -> None:
        self.path, self.name, self.types, self._rest = path, name, types, rows

    @cached_property
    def _first(self) -> list[Cells]:
        return list(islice(self._rest, HEAD_ROWS))

    @cached_property
    def head(self) -> list[Cells]:
        """The first rows, as text."""
        return [(number, list(map(typed_text, cells))) for number, cells in self._first]

    def rows(self, skip: int) -> Iterator[Cells]:
        return (row for row in chain(self._first, self._rest) if row[0] > skip)

    def at(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def error(self, number: int, message: str) -> AligncomboError:
        return AligncomboError(f"{self.at(number)}: {message}")


def plain_cell(value: Any) -> str:
    return "_".join(str(value)[:100].lower().split())
