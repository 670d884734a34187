"""Tells tables from paragraphs that stand side by side."""

from collections.abc import Sequence

from aligncombo.formats.documents.drafts import Grid, Slot
from aligncombo.formats.documents.pdf.model import Box

_TALLEST = 200
"""In points. What is taller is a column of the page."""


def slots_of(boxes: Sequence[Box]) -> dict[int, Slot]:
    """The cell of each paragraph that is in one, by its number."""
    rows: list[list[int]] = []
    for number, box in enumerate(boxes):
        if number and _is_beside(boxes[number - 1], box):
            rows[-1].append(number)
        else:
            rows.append([number])
    tables: list[list[list[int]]] = [[]]
    for row in rows:
        if len(row) > 1:
            tables[-1].append(row)
        elif tables[-1]:
            tables.append([])
    slots: dict[int, Slot] = {}
    for table in (own for own in tables if len(own) > 1):
        grid, columns = Grid(), _columns(table, boxes)
        for place, row in enumerate(table):
            slots |= {number: Slot(grid, place, columns[number]) for number in row}
    return slots


def _is_beside(a: Box, b: Box) -> bool:
    is_low = max(a.top - a.bottom, b.top - b.bottom) < _TALLEST
    return is_low and b.left >= a.right and a.bottom < b.top and b.bottom < a.top


def _columns(table: list[list[int]], boxes: Sequence[Box]) -> dict[int, int]:
    """Cells that overlap from left to right share a column. The fullest rows are placed first."""
    spans: list[tuple[float, float, dict[int, int]]] = []
    for place in sorted(range(len(table)), key=lambda own: -len(table[own])):
        for number in table[place]:
            left, _, right, _ = boxes[number]
            free = (cells for a, b, cells in spans if a < right and left < b and place not in cells)
            if (cells := next(free, None)) is None:
                spans.append((left, right, {place: number}))
            else:
                cells[place] = number
    # A centred header may miss its narrow values, but no row has a cell in both.
    merged: list[dict[int, int]] = []
    for _, _, cells in sorted(spans, key=lambda span: span[0]):
        if merged and merged[-1].keys().isdisjoint(cells):
            merged[-1] |= cells
        else:
            merged.append(cells)
    return {number: column for column, cells in enumerate(merged) for number in cells.values()}
