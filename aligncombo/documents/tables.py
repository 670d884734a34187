"""Two versions' tables, row against row and column against column."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import fuzz

from aligncombo.core.blocks import Cell
from aligncombo.documents.lining_up import Both, Line, line_up, merged_order
from aligncombo.documents.outline import Outline
from aligncombo.documents.splitting import Document

Slot = tuple[int, int]
"""A row and a column."""
_LEAST_TABLE, _LEAST_COLUMN, _LEAST_ROW = 0.25, 0.3, 0.5
"""How alike the content must be where the headers differ."""
_COUNTER = re.compile(r"(#|no|nr|n°|№|item|line|row|pos|ref)?\.?", re.I)
"""The header of a column that only counts the rows."""


@dataclass
class Table:
    """The cells that hold something, with their sentences and their texts."""

    number: int = -1
    heading: str = ""
    cells: dict[Slot, Cell] = field(default_factory=dict)
    places: dict[Slot, list[int]] = field(default_factory=dict)
    texts: dict[Slot, str] = field(default_factory=dict)

    @cached_property
    def height(self) -> int:
        return max((cell.row + cell.rows for cell in self.cells.values()), default=0)

    @cached_property
    def width(self) -> int:
        return max((cell.column + cell.columns for cell in self.cells.values()), default=0)

    def row(self, row: int, columns: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.texts.get((row, column), "") for column in columns)

    def column(self, column: int) -> tuple[str, ...]:
        return tuple(self.texts.get((row, column), "") for row in range(self.height))

    def is_counting(self, column: int) -> bool:
        """Whether the column holds 1, 2, 3 and so on, below any header."""
        texts = [text.rstrip(".") for text in self.column(column)]
        texts = texts[1:] if texts[0] != "1" else texts
        return len(texts) > 1 and texts == [str(k) for k in range(1, len(texts) + 1)]


@dataclass(frozen=True)
class TablePair:
    """A table that only one version has is paired with an empty one."""

    old: Table
    new: Table
    rows: Sequence[Both]
    columns: Sequence[Both]

    @cached_property
    def new_rows(self) -> dict[int, int]:
        return {i: j for i, j in self.rows if i is not None and j is not None}

    @cached_property
    def new_columns(self) -> dict[int, int]:
        return {i: j for i, j in self.columns if i is not None and j is not None}

    def shared_cells(self) -> list[tuple[Slot, Slot]]:
        """Those that are filled in both versions."""
        rows, columns = self.new_rows, self.new_columns
        slots = [
            ((row, column), (rows[row], columns[column]))
            for row, column in self.old.cells
            if row in rows and column in columns
        ]
        return [(ours, theirs) for ours, theirs in slots if theirs in self.new.cells]

    def covers_the_same(self, ours: Cell, theirs: Cell) -> bool:
        """Whether a merged cell still spans the same ones of the rows and columns that stayed."""
        return all(
            (i in range(start, start + size)) == (j in range(new_start, new_start + new_size))
            for lines, start, size, new_start, new_size in (
                (self.new_rows, ours.row, ours.rows, theirs.row, theirs.rows),
                (self.new_columns, ours.column, ours.columns, theirs.column, theirs.columns),
            )
            if size + new_size > 2
            for i, j in lines.items()
        )

    @cached_property
    def has_row_numbers(self) -> bool:
        """Whether the first column's numbers say nothing but the rows' order."""
        return all(
            own.cells and own.is_counting(0) and _COUNTER.fullmatch(own.texts.get((0, 0), ""))
            for own in (self.old, self.new)
        )


def pair_tables(old: Document, new: Document) -> list[TablePair]:
    ours, theirs = _tables(old), _tables(new)
    lines = [[_as_line(table) for table in side] for side in (ours, theirs)]
    found = line_up(lines[0], lines[1], _shared_words, _LEAST_TABLE)
    return [
        _paired(Table() if i is None else ours[i], Table() if j is None else theirs[j])
        for i, j in merged_order(found, len(ours), len(theirs))
    ]


def _tables(document: Document) -> list[Table]:
    """Without those of one column and no header, which only draw a frame round running text."""
    tables, outline = defaultdict[int, Table](Table), Outline(document)
    for place in document.filled():
        sentence = document.sentences[place]
        if cell := document.blocks[sentence.block].cell:
            table, slot = tables[cell.table], (cell.row, cell.column)
            if not table.cells:
                table.number = cell.table
                for block in map(document.blocks.__getitem__, outline.parents[sentence.block][0]):
                    table.heading = document.text_of(block).removeprefix(block.label)
            table.cells[slot] = cell
            table.places.setdefault(slot, []).append(place)
            table.texts[slot] = f"{table.texts.get(slot, '')} {sentence.wording}".lstrip()
    return [table for table in tables.values() if table.width > 1 or _has_header(table)]


def _as_line(table: Table) -> Line:
    header = table.heading, table.row(0, range(table.width))
    return Line(header, tuple(table.texts.values()))


def _paired(old: Table, new: Table) -> TablePair:
    columns = _line_up_columns(old, new)
    ours = sorted(columns)
    theirs = [columns[column] for column in ours]
    # An added row changes the running numbers below it, so they cannot name the rows.
    is_shifted = len(ours) > 1 and old.height != new.height
    if is_shifted and old.is_counting(ours[0]) and new.is_counting(theirs[0]):
        ours, theirs = ours[1:], theirs[1:]
    rows: dict[int, int] = {}
    if columns:
        rows = line_up(_rows(old, ours), _rows(new, theirs), _like_cells, _LEAST_ROW)
        if 0 not in rows and 0 not in rows.values() and _has_header(old) and _has_header(new):
            rows[0] = 0
    return TablePair(
        old,
        new,
        merged_order(rows, old.height, new.height),
        merged_order(columns, old.width, new.width),
    )


def _line_up_columns(old: Table, new: Table) -> dict[int, int]:
    """A column with a new header and new values is still the one that stood there."""
    ours, theirs = (
        [Line(cells[0], cells) for cells in map(table.column, range(table.width))]
        for table in (old, new)
    )
    found = line_up(ours, theirs, _shared_words, _LEAST_COLUMN)
    if old.width == new.width:
        found |= {k: k for k in range(old.width) if k not in found and k not in found.values()}
    return found


def _rows(table: Table, columns: Sequence[int]) -> list[Line]:
    return [Line(cells[0], cells) for cells in (table.row(k, columns) for k in range(table.height))]


def _has_header(table: Table) -> bool:
    return any(cell.is_header for (row, _), cell in table.cells.items() if row == 0)


def _shared_words(ours: Sequence[str], theirs: Sequence[str]) -> float:
    a, b = (Counter(" ".join(cells).casefold().split()) for cells in (ours, theirs))
    return 2 * (a & b).total() / max(1, a.total() + b.total())


def _like_cells(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """The first cells count most, since they say what the row is about."""
    cells = [(1 / (1 + k) ** 0.5, a, b) for k, (a, b) in enumerate(zip(ours, theirs, strict=True))]
    whole = sum(weight for weight, a, b in cells if a or b)
    alike = sum(weight * fuzz.WRatio(a.casefold(), b.casefold()) / 100 for weight, a, b in cells)
    return alike / whole if whole else 0
