"""Finds a sheet's header, and the titles above it: by the names that it has, or by its shape."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile, zip_longest
from statistics import median
from typing import Any, NamedTuple, TypeVar

from aligncombo.core.labels import looks_like_label
from aligncombo.formats.cells import cell_text
from aligncombo.formats.common import looks_like_links
from aligncombo.formats.names import CLASS, WORDING, are_paired, is_one_of, mentions, role_of
from aligncombo.formats.sheets import Cells, Sheet, plain_cell

Column = Sequence[str]
T = TypeVar("T")
_MAX_ABOVE_HEADER = 12
_NAME = re.compile(r"[\w#][\w#()/.'’ -]{0,39}(?<![.])")
_SPEECH = re.compile(r"(?i)\b(?:the|i|you|he|she|it|we|they|is|are|je|tu|il|elle|nous|vous|est)\b")


class Headed(NamedTuple):
    """A sheet whose data starts after `line`: the header's, or else the last title's, or 0."""

    sheet: Sheet
    line: int = 0
    names: Sequence[str] = ()

    @property
    def titles(self) -> list[int]:
        above = [number for number, _ in self.sheet.head if number <= self.line]
        return above[:-1] if self.names else above

    @property
    def sample(self) -> list[Cells]:
        """The first rows of data, as text."""
        return [row for row in self.sheet.head if row[0] > self.line and row[1] != self.names]

    def rows(self) -> Iterator[Cells]:
        """The rows of data, without the repeats of the header that `cat` leaves."""
        names, order = list(map(plain_cell, () if self.sheet.types else self.names)), None
        for number, cells in self.sheet.rows(self.line):
            own = list(map(plain_cell, cells)) if plain_cell(cells[0]) in names else []
            if own and sorted(own) == sorted(names):
                order = None if own == names else [own.index(name) for name in names]
            elif order and len(cells) == len(order):
                yield number, [cells[k] for k in order]
            else:
                yield number, cells

    def parsed(self, parse: Callable[[list[str]], Iterable[T]], hint: str = "") -> Iterator[T]:
        """What `parse` makes of each row's texts. Its ValueError is told with the row's place."""
        for number, values in self.rows():
            missing = [""] * (len(self.names) - len(values))
            try:
                yield from parse([*map(cell_text, values), *missing])
            except (ValueError, RecursionError) as error:
                columns = hint or ", ".join(self.names)
                raise self.sheet.error(number, f"{error}; the columns are {columns}") from None


def find_header(sheets: Iterable[Sheet], fits: Callable[[Headed], Any]) -> Headed | None:
    """The first row near a sheet's top that `fits` takes for a header."""
    for sheet in sheets:
        for number, cells in sheet.head[: 1 if sheet.types else _MAX_ABOVE_HEADER]:
            if fits(headed := Headed(sheet, number, cells)):
                return headed
    return None


def guess_header(
    sheet: Sheet, is_header: Callable[[Headed], Any], empty_targets: bool = True
) -> Headed:
    """The first row with several cells, if it `is_header`. Titles may stand above it.

    Where data may have `empty_targets`, not every row of one cell is a title.
    """
    rows = sheet.head[:_MAX_ABOVE_HEADER]
    lonely = list(takewhile(lambda row: not "".join(row[1][1:]).strip(), rows))
    if len(lonely) < len(rows) and is_header(headed := Headed(sheet, *rows[len(lonely)])):
        return headed
    titles = takewhile(lambda row: not empty_targets or _is_title(row), lonely[: len(rows) - 1])
    return Headed(sheet, max((number for number, _ in titles), default=0))


def _is_title(row: Cells) -> bool:
    """A spreadsheet pads a title with empty cells, so that it looks like a pair with no target."""
    text, *padding = row[1]
    return not padding or (text[:1].isupper() and not text.strip().endswith((".", "?", "!")))


def columns_of(rows: Iterable[Cells], width: int) -> list[Column]:
    """That many columns, with their cells stripped."""
    stripped = ([cell.strip() for cell in cells[:width]] for _, cells in rows)
    return [column[1:] for column in zip_longest([""] * width, *stripped, fillvalue="")]


def looks_like_header(headed: Headed) -> bool:
    """By its words, or by the rows below it.

    That it is shorter than they are is not enough, since `sofa,couch` may stand above phrases.
    """
    names = [cell.strip() for cell in headed.names if cell.strip()]
    if all(map(role_of, names)):
        return True
    if len(set(names)) < max(2, len(names)) or not all(map(is_name, names)):
        return False
    is_usual = [is_one_of(f"{WORDING}|{CLASS}", name) for name in names]
    columns = columns_of(headed.sample, len(headed.names))
    if all(is_usual) or are_paired(names) or any(map(_names_values, headed.names, columns)):
        return True
    is_titled = all(name[0].isupper() for name in names)
    has_usual_word = any(is_usual) or all(mentions(WORDING, name) for name in names)
    if has_usual_word and is_titled and any(map(_is_lower_case, columns)):
        return True
    shared_words = set.intersection(*(set(name.lower().split()) for name in names))
    is_styled = is_titled or any(is_usual) or bool(shared_words) or "_" in "".join(names)
    return is_styled and stands_above_sentences(names, columns)


def stands_above_sentences(names: Sequence[str], columns: Sequence[Column]) -> bool:
    """Whether sentences follow the names, and no other row as short as they are."""
    longest = max(len(name.split()) for name in names)
    for row in zip(*columns, strict=True):
        if all(is_name(cell) and len(cell.split()) <= longest for cell in row):
            return False
    return any(column and _are_sentences(column) for column in columns)


def _are_sentences(column: Column) -> bool:
    ended = sum(cell.endswith((".", "?", "!")) for cell in column)
    return 2 * ended >= len(column) or median(len(cell.split()) for cell in column) >= 5


def _is_lower_case(column: Column) -> bool:
    return 2 * sum(cell[:1].islower() for cell in column) > len(column)


def is_name(cell: str) -> bool:
    is_short = bool(_NAME.fullmatch(cell)) and len(cell.split()) <= 3
    return is_short and not cell.isdigit() and not _SPEECH.search(cell)


def is_code(cell: str) -> bool:
    return len(cell) < 100 and " " not in cell and any(map(str.isdigit, cell))


def _names_values(name: str, column: Column) -> bool:
    """A word above numbers, ids, labels or links."""

    def is_value(cell: str) -> bool:
        return is_code(cell) or looks_like_label(cell) or looks_like_links(cell)

    return not is_value(name.strip()) and any(column) and all(map(is_value, column))
