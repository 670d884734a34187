"""What each block of a document stands under, and how to say so."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from aligncombo.core.blocks import Block, Cell, Part
from aligncombo.documents.splitting import Document

_LONGEST_NAME = 70


class Parents(NamedTuple):
    """Numbers of blocks, the outermost first.

    `leads` are what a list's item continues: the paragraph that ends in a colon, and outer items.
    """

    headings: tuple[int, ...] = ()
    leads: tuple[int, ...] = ()


def part_of(block: Block) -> Part:
    """A text box is read where it stands."""
    return "body" if block.part == "text box" else block.part


class Outline:
    """`levels` names further blocks to take as headings, since the other version has them so."""

    def __init__(self, document: Document, levels: Mapping[int, int] | None = None) -> None:
        self._document = document
        self.levels = {k: own.level for k, own in enumerate(document.blocks) if is_heading(own)}
        self.levels |= levels or {}
        self.parents: list[Parents] = []
        headings: tuple[int, ...] = ()
        leads: tuple[int, ...] = ()
        for number, block in enumerate(document.blocks):
            if part_of(block) != "body":
                self.parents.append(Parents())
            elif number in self.levels:
                headings = tuple(k for k in headings if self.levels[k] < self.levels[number])
                self.parents.append(Parents(headings))
                headings, leads = (*headings, number), ()
            elif block.cell or not (text := document.text_of(block)):
                self.parents.append(Parents(headings))
            else:
                leads = tuple(k for k in leads if self._leads(document.blocks[k], block))
                self.parents.append(Parents(headings, leads))
                is_open = block.kind == "paragraph" and not block.level and text.endswith(":")
                leads += (number,) if block.kind == "item" or is_open else ()

    @staticmethod
    def _leads(lead: Block, block: Block) -> bool:
        return lead.level < block.level + (block.kind != "item" and lead.level > 0)

    def trail(self, number: int) -> list[str]:
        """The names of what a block is in, down to its table."""
        block, (headings, leads) = self._document.blocks[number], self.parents[number]
        if block.part == "note":
            label = self.note_labels[number]
            call = self._calls.get(label)
            above = [] if call is None else self._names(self.parents[call].headings)
            names = [*above, f"note {label}".strip()]
        elif part_of(block) != "body":
            names = [block.part]
        else:
            names = self._names((*headings, *leads, *([number] if number in self.levels else [])))
            names += [block.part] if block.part != "body" else []
        if block.cell and block.cell.outer:
            names.append(f"table {block.cell.outer.table + 1}, {_cell_name(block.cell.outer)}")
        return [*names, f"table {block.cell.table + 1}"] if block.cell else names

    def where(self, number: int) -> str:
        trail, cell = " › ".join(self.trail(number)), self._document.blocks[number].cell
        return f"{trail}, {_cell_name(cell)}" if cell else trail or "body"

    def _names(self, numbers: tuple[int, ...]) -> list[str]:
        return [short(self._document.text_of(self._document.blocks[k])) for k in numbers]

    @cached_property
    def note_labels(self) -> list[str]:
        """For each block of a note, that note's number."""
        labels = [""]
        for block in self._document.blocks:
            is_first = block.part == "note" and block.label.startswith("[")
            labels.append(block.label if is_first else labels[-1])
        return labels[1:]

    @cached_property
    def _calls(self) -> dict[str, int]:
        """The first block that calls each note."""
        text, blocks = self._document.text, reversed(list(enumerate(self._document.blocks)))
        return {
            text[slice(*mark.chars)]: number
            for number, block in blocks
            for mark in block.marks
            if mark.kind == "call"
        }


def is_heading(block: Block) -> bool:
    return block.kind == "heading" and not block.cell


def short(text: str) -> str:
    """The middle goes, since a clause has its number first and may end in `shall not:`."""
    if len(text) <= _LONGEST_NAME:
        return text
    start, end = text[: _LONGEST_NAME // 2], text[-_LONGEST_NAME // 2 :]
    return f"{start.rsplit(' ', 1)[0]} … {end.split(' ', 1)[-1]}"


def _cell_name(cell: Cell) -> str:
    row = f"“{short(cell.row_header)}”" if cell.row_header else cell.row + 1
    column = f"“{short(cell.column_header)}”" if cell.column_header else cell.column + 1
    return f"row {row}, column {column}"
