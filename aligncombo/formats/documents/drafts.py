"""What a format's reader writes: runs of styled text, and the block and cell that they are in."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from aligncombo.core.blocks import Kind, Part

PAGE, PAGES = "[page]", "[pages]"
"""These stand for the numbers in a running head, which differ from page to page."""
_WIDEST = 1000


class Style(NamedTuple):
    """The styling that bears on meaning. An `extra` is seen, but is no part of the wording."""

    link: str = ""
    hidden: bool = False
    struck: bool = False
    shift: Literal["", "raised", "lowered"] = ""
    extra: Literal["", "call", "other"] = ""
    code: bool = False


PLAIN = Style()
Run = tuple[str, Style]


@dataclass(eq=False)
class Slot:
    """A cell of a table, whose headers are not known yet."""

    table: "Grid"
    row: int
    column: int
    is_header: bool = False
    rows: int = 1
    columns: int = 1


@dataclass(eq=False)
class Grid:
    """Gives each cell of a table its place, past those that reach down from the rows above."""

    outer: Slot | None = None
    row: int = -1
    column: int = 0
    _taken_until: dict[int, int] = field(default_factory=dict)

    def next_row(self, column: int = 0) -> None:
        self.row, self.column = self.row + 1, column

    def next_cell(self, is_header: bool = False, rows: int = 1, columns: int = 1) -> Slot:
        self.row, rows, columns = max(self.row, 0), max(rows, 1), min(max(columns, 1), _WIDEST)
        while self._taken_until.get(self.column, 0) > self.row:
            self.column += 1
        slot = Slot(self, self.row, self.column, is_header, rows, columns)
        self.column += columns
        if rows > 1:
            self._taken_until |= dict.fromkeys(range(slot.column, self.column), self.row + rows)
        return slot


@dataclass(eq=False)
class Draft:
    """A `Block` to be. `label` is an automatic number, and `typed_label` one that the runs hold."""

    kind: Kind = "paragraph"
    level: int = 0
    part: Part = "body"
    slot: Slot | None = None
    runs: list[Run] = field(default_factory=list)
    label: str = ""
    typed_label: str = ""
    name: str = ""
    checksum: str = ""


def checksum(*contents: bytes | str) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content.encode(errors="replace") if isinstance(content, str) else content)
        digest.update(b"\0")
    return digest.hexdigest()[:8]


def unread(
    name: str, digest: str, part: Part = "body", slot: Slot | None = None, style: Style = PLAIN
) -> Draft:
    name = " ".join(name.split())
    runs = [(f"[{name} {digest}]", Style(style.link, style.hidden))]
    return Draft("unread", 0, part, slot, runs, name=name, checksum=digest)


def call(label: str) -> Run:
    return f"[{label}]", Style(extra="call")


def checkbox(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"


def whole_number(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default
