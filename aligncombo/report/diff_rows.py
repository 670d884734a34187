"""Lays a document's differences out as the page's rows, tables and folds."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from aligncombo.documents.differences import STATUSES, Difference, Revision
from aligncombo.documents.outline import part_of
from aligncombo.documents.tables import Slot, TablePair
from aligncombo.report.diff_pieces import block_of, document_of, is_quiet, standing, unchanged

_SHORT_PARAGRAPH = 6
"""Of up to this many sentences, a paragraph with a change is in sight whole."""
_SHORT_TABLE = 12
_PARTS = {"note": "Notes", "comment": "Comments", "header": "Page header", "footer": "Page footer"}
_PARTS |= {"front matter": "Front matter", "body": "Body"}


class Box(NamedTuple):
    """A table's cell. One that `is_continued` lies under a merged cell."""

    differences: Sequence[Difference]
    columns: int = 1
    is_header: bool = False
    is_continued: bool = False
    status: str = ""


@dataclass
class Row:
    """A few differences that are read as one. `kind` is text, trace, part, table or cells.

    A trace stands where moved sentences were. A row is `under` the rows that have that name among
    their `names`, and these stay in sight with it.
    """

    kind: str
    differences: Sequence[Difference] = ()
    names: Sequence[str] = ()
    under: str = ""
    is_kept: bool = False
    """Whether it stays out of the folds."""
    title: str = ""
    boxes: Sequence[Box] = ()
    folds: Sequence["Fold"] = ()
    opens: list[bool] = field(default_factory=list)
    """For each side, whether a block begins here."""

    @property
    def status(self) -> str:
        return min((own.status for own in self.differences), key=STATUSES.index, default="same")

    @property
    def units(self) -> str:
        """What the filters ask of each difference."""
        return ";".join(
            ",".join([own.status, *["moved"] * own.moved, *(f"={edit.kind}" for edit in own.edits)])
            for own in self.differences
        )


class Fold(NamedTuple):
    """Rows in sight, or folded away under a `title`."""

    rows: Sequence[Row]
    title: str = ""


def lay_out(revision: Revision) -> list[Fold]:
    """A folder's file in which nothing differs is one fold."""
    rows = _Layout(revision).rows()
    if revision.versions.names and rows and all(map(is_quiet, revision.differences)):
        return [Fold(rows, unchanged(revision.differences))]
    return _folds(rows)


def _folds(rows: Sequence[Row]) -> list[Fold]:
    folds = []
    for is_kept, group in groupby(rows, lambda row: row.is_kept):
        run = list(group)
        inside = [own for row in run for own in row.differences]
        folds.append(Fold(run, "" if is_kept or len(inside) < 2 else unchanged(inside)))
    return folds


def _name(side: int, block: int) -> str:
    return f"{'on'[side]}{block}"


class _Layout:
    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        tables = revision.placing.tables
        self._tables = {(0, both.old.number): both for both in tables}
        self._tables |= {(1, both.new.number): both for both in tables}
        self._in_cells = defaultdict[tuple[int, int, Slot], list[Difference]](list)
        self._in_tables = defaultdict[int, list[Difference]](list)
        self._text: list[Difference | TablePair] = []
        for own in revision.differences:
            side, cell = standing(revision, own)[0], block_of(revision, own).cell
            if cell and (both := self._tables.get((side, cell.table))):
                self._text += [] if id(both) in self._in_tables else [both]
                self._in_tables[id(both)].append(own)
                self._in_cells[side, cell.table, (cell.row, cell.column)].append(own)
            else:
                self._text.append(own)

    def rows(self) -> list[Row]:
        in_sight, traces = self._in_sight(), self._traces()
        rows, part = self._trace_rows(traces[""]), "body"

        def row_of(own: Difference | TablePair) -> object:
            """A paragraph's sentences share a row where all were kept, added, removed or moved."""
            if isinstance(own, TablePair):
                return id(own)
            if own.status in ("changed", "reworded") and (own.edits or own.note):
                return own.id
            return self._names(own), own.status, own.moved, own.id in in_sight, follows[own.id]

        follows, last = dict[str, str](), ""
        for own in self._revision.differences:
            follows[own.id], last = last, own.id if traces.get(own.id) else last
        for _, group in groupby(self._text, row_of):
            run = list(group)
            texts = [own for own in run if isinstance(own, Difference)]
            first = run[0]
            row = self._table_row(first) if isinstance(first, TablePair) else self._text_row(texts)
            row.is_kept |= any(own.id in in_sight for own in texts)
            if (own_part := part_of(block_of(self._revision, row.differences[0]))) != part:
                part = own_part
                rows.append(Row("part", names=[part], title=_PARTS[part], is_kept=True))
            row.under = row.under or ("" if part == "body" else part)
            left = [moved for own in row.differences for moved in traces.get(own.id, ())]
            rows += [row, *self._trace_rows(left)]
        return rows

    def _in_sight(self) -> set[str]:
        """Each change, with its neighbours, its paragraph, and what its list continues."""
        revision, every = self._revision, self._revision.differences
        loud = [k for k, own in enumerate(every) if not is_quiet(own)]
        sizes = Counter(name for own in every for name in self._names(own))
        blocks = {_name(*standing(revision, every[k])) for k in loud}
        blocks = {name for name in blocks if sizes[name] <= _SHORT_PARAGRAPH}
        near = [
            own for k in loud for own in every[max(0, k - (not self._is_heading(every[k]))) : k + 2]
        ]
        for side, place in (first for own in near for first in self._firsts(own)):
            number = document_of(revision, side).sentences[place].block
            leads = revision.placing.outlines[side].parents[number].leads
            blocks.update(_name(side, k) for k in leads)
        inside = (own for own in every if not blocks.isdisjoint(self._names(own)))
        return {own.id for own in (*near, *inside)}

    def _is_heading(self, own: Difference) -> bool:
        side, number = standing(self._revision, own)
        return number in self._revision.placing.outlines[side].levels

    def _traces(self) -> defaultdict[str, list[Difference]]:
        """The moved sentences, by the id of the difference that they used to follow."""
        old = [own for own in self._revision.differences if own.source_places]
        old.sort(key=lambda own: own.source_places or ())
        stayed = [k for k, own in enumerate(old) if not own.moved]
        found = defaultdict[str, list[Difference]](list)
        texts = {own.id for own in self._text if isinstance(own, Difference)}
        for place, own in enumerate(old):
            if own.moved and own.id in texts:
                before = bisect_left(stayed, place)
                found[old[stayed[before - 1]].id if before else ""].append(own)
        return found

    def _trace_rows(self, moved: Sequence[Difference]) -> list[Row]:
        rows = []
        for names, group in groupby(moved, self._names):
            run = list(group)
            under = self._under(0, int(names[0][1:]))
            rows.append(Row("trace", run, under=under, is_kept=True, opens=self._opens(run[0])))
        return rows

    def _text_row(self, run: Sequence[Difference]) -> Row:
        first = run[0]
        names, under = self._names(first), self._under(*standing(self._revision, first))
        return Row("text", run, names, under, self._is_heading(first), opens=self._opens(first))

    def _firsts(self, own: Difference) -> Iterator[tuple[int, int]]:
        """Each side that it has, with its first sentence there."""
        sides = enumerate((own.source_places, own.target_places))
        return ((side, places[0]) for side, places in sides if places)

    def _names(self, own: Difference) -> list[str]:
        return [
            _name(side, document_of(self._revision, side).sentences[place].block)
            for side, place in self._firsts(own)
        ]

    def _opens(self, own: Difference) -> list[bool]:
        opens = [False, False]
        for side, place in self._firsts(own):
            sentences = document_of(self._revision, side).sentences
            opens[side] = place == 0 or sentences[place - 1].block != sentences[place].block
        return opens

    def _under(self, side: int, number: int) -> str:
        headings, leads = self._revision.placing.outlines[side].parents[number]
        return "".join(_name(side, k) for k in (*headings, *leads)[-1:])

    def _table_row(self, both: TablePair) -> Row:
        inside = self._in_tables[id(both)]
        side, number = standing(self._revision, inside[0])
        head, under = f"t{inside[0].id}", self._under(side, number)
        rows: list[Row] = []
        for boxes in self._boxes(both):
            if differences := [own for box in boxes for own in box.differences]:
                is_header = all(box.is_header for box in boxes if box.differences)
                is_head = not rows or (is_header and bool(rows[-1].names))
                is_kept = is_head or len(both.rows) <= _SHORT_TABLE
                is_kept |= not all(map(is_quiet, differences))
                names, above = ([head], under) if is_head else ([], head)
                rows.append(Row("cells", differences, names, above, is_kept, boxes=boxes))
        title = self._revision.placing.outlines[side].trail(number)[-1]
        is_kept = not all(map(is_quiet, inside))
        return Row("table", inside, under=under, is_kept=is_kept, title=title, folds=_folds(rows))

    def _boxes(self, both: TablePair) -> Iterator[list[Box]]:
        """Both versions' rows and columns in one grid."""
        tables = both.old, both.new
        covers = [
            {
                (cell.row + down, cell.column + across): cell
                for cell in table.cells.values()
                for down in range(cell.rows)
                for across in range(cell.columns)
            }
            for table in tables
        ]
        for rows in both.rows:
            boxes: list[Box] = []
            previous = None
            for columns in both.columns:
                slots = [
                    (side, (row, column))
                    for side, (row, column) in enumerate(zip(rows, columns, strict=True))
                    if row is not None and column is not None
                ]
                found = [
                    own
                    for side, slot in slots
                    for own in self._in_cells.get((side, tables[side].number, slot), ())
                ]
                cell = covers[slots[-1][0]].get(slots[-1][1]) if slots else None
                if cell and cell is previous and not found:
                    boxes[-1] = boxes[-1]._replace(columns=boxes[-1].columns + 1)
                    continue
                status = ("removed", "added")[slots[0][0]] if len(slots) == 1 else ""
                is_header = bool(cell and cell.is_header)
                boxes.append(Box(found, 1, is_header, bool(cell and not found), status))
                previous = cell
            yield boxes
