"""The review sheet: entries with an example, which a person marks as accepted or rejected.

A spreadsheet program may turn `may 5` into a date, or lose letters in another encoding. So a row
is known by its key, and the phrases are written afresh each time.
"""

import sys
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from aligncombo.core.entries import ADDS, OWN_RULES, REPLACES
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.review_sheet import Cell, read_sheet, write_sheet
from aligncombo.formats.tables import marked
from aligncombo.formats.tables.marked import KEY, KEY_SQL
from aligncombo.tables.explaining import explain
from aligncombo.tables.filters import FOR_SEARCH
from aligncombo.tables.interchange import SYNONYM, Interchange
from aligncombo.tables.safety import REPEAT

HEADER = (
    "mark",
    "source",
    "target",
    "kind",
    "score",
    "count",
    "groups",
    "groups touched",
    "status",
    "example",
    "reworded",
    "why this score",
    KEY,
)
MAX_ROWS = 50_000
# A row shows the better direction. Those that are kept, or nearly, go before the hopeless ones,
# which are mostly common words and would otherwise lead.
_ROWS = f"""
WITH once AS (
    SELECT *, {KEY_SQL} AS key, count(*) FILTER (rule = '{ADDS}') OVER (PARTITION BY key) AS ways,
        max(reason) OVER (PARTITION BY key) AS any_reason
    FROM judged
    QUALIFY row_number() OVER (
        PARTITION BY key ORDER BY rule IN {OWN_RULES} DESC NULLS LAST, reason IS NOT NULL,
            kind IN ('broader', 'ambiguous'), source
    ) = 1
), ranked AS (
    SELECT *, coalesce(
            (evidence ->> 'first_seen')::DOUBLE + (evidence ->> 'second_seen')::DOUBLE
                - coalesce((evidence ->> 'exchanged')::DOUBLE, 0),
            groups
        )::BIGINT AS touches,
        kind IN {tuple(FOR_SEARCH)} AND score >= {SYNONYM} AND reason IS DISTINCT FROM '{REPEAT}'
            AS is_likely
    FROM once
)
SELECT source, target, kind, score, count, groups, touches,
    CASE WHEN reason IS NOT NULL THEN 'left out: ' || reason
        WHEN rule = '{REPLACES}' THEN 'kept: {marked.OWN_REPLACEMENT}'
        WHEN ways = 1 THEN 'kept: {marked.OWN_ONE_WAY}'
        WHEN ways = 2 THEN 'kept: {marked.OWN_GROUP}'
        WHEN any_reason IS NOT NULL THEN 'kept one way; the reverse is left out: ' || any_reason
        ELSE 'kept' END,
    examples[1][1], examples[1][2], evidence, key
FROM ranked
ORDER BY is_likely DESC, touches * if(is_likely, 1, score * score) DESC, score DESC, source, target
"""


Column = tuple[str, int]
"""A column's name, and how many columns of that name stand before it."""
_EMPTY = Cell("")


class Review:
    """The rows that a person has marked or written in, with any columns that they added."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read()

    def _stored(self) -> bytes | None:
        return self._path.read_bytes() if self._path.exists() else None

    def _read(self) -> None:
        self._as_read = self._stored()
        self._above: list[list[Cell]] = []
        self._header = {(name, 0): Cell(name) for name in HEADER}
        self._rows: dict[str, dict[Column, Cell]] = {}
        self._marks: dict[str, str] = {}
        if self._as_read is None:
            return
        rows = read_sheet(self._path, KEY)
        columns = self._read_header(rows)
        for number, cells in rows:
            columns += [("", k) for k in range(len(columns), len(cells))]
            row = {c: cell for c, cell in zip(columns, cells, strict=False) if cell != _EMPTY}
            for column in row:
                self._header.setdefault(column, Cell(f"column {column[1] + 1}"))
            if any(_is_own(column) or cell.comment for column, cell in row.items()):
                self._keep(row, f"{self._path}, row {number}")

    def _read_header(self, rows: Iterator[tuple[int, list[Cell]]]) -> list[Column]:
        names: list[str] = []
        for _, cells in rows:
            names = [c.text.lower() if c.text.lower() in ("mark", KEY) else c.text for c in cells]
            if KEY in names:
                break
            self._above.append(cells)
        if not {"mark", KEY} <= set(names):
            raise AligncomboError(
                f"{self._path}: not a review sheet of this release, as it lacks the columns 'mark' "
                f"and {KEY!r}; restore them, or give a new file name"
            )
        for name in HEADER[1:]:
            if names.count(name) > 1:
                raise AligncomboError(
                    f"{self._path}: two columns are named {name!r}, and a rebuild writes that "
                    "column afresh; give yours another name"
                )
        columns = [(name, names[:k].count(name) if name else k) for k, name in enumerate(names)]
        self._header |= {c: cell for c, cell in zip(columns, cells, strict=True) if cell != _EMPTY}
        return columns

    def _keep(self, row: dict[Column, Cell], where: str) -> None:
        marks = [cell.text for (name, _), cell in row.items() if name == "mark" and cell.text]
        try:
            meanings = list(map(marked.meaning, marks))
        except ValueError as error:
            raise AligncomboError(f"{where}: {error}") from None
        if not (key := row.get((KEY, 0), _EMPTY).text.lower()):
            raise AligncomboError(
                f"{where}: the row has no key; only rows that were written here can be marked"
            )
        for meaning in meanings:
            if self._marks.setdefault(key, meaning) != meaning:
                raise AligncomboError(
                    f"{where}: an earlier row or column gives this entry another mark; remove one"
                )
        kept = self._rows.setdefault(key, {})
        for column, cell in row.items():
            if column[0] == "mark" and cell.text:
                cell = cell._replace(text=self._marks[key])
            earlier = kept.get(column, _EMPTY)
            kept[column] = Cell(
                _both(earlier.text, cell.text) if _is_own(column) else cell.text,
                _both(earlier.comment, cell.comment),
            )

    def load_marks(self, db: Connection) -> None:
        """Make the table `marks`, with what was saved since the sheet was read."""
        if self._stored() != self._as_read:
            self._read()
        db.execute("DROP TABLE IF EXISTS marks")
        load(db, "marks", {"key": "VARCHAR", "mark": "VARCHAR"}, self._marks.items())

    def write(self, db: Connection, lang: str, first: Sequence[dict[str, Any]] = ()) -> None:
        """`first` are rows for the top, by the names of `HEADER`."""
        head = [*self._above, list(self._header.values())]
        body = list(self._fresh_rows(db, Interchange(lang), first))
        write_sheet(self._path, head, body, ("accept", "reject"), self._check_unchanged)
        if self._as_read is None:
            _announce(self._path)

    def _check_unchanged(self) -> None:
        if self._stored() != self._as_read:
            raise AligncomboError(
                f"{self._path} was saved just now, so it is left as it is; run the command again"
            )

    def _row(self, own: dict[Column, Cell], fresh: dict[str, Any]) -> list[Any]:
        """A person's cells, among fresh values that take over the comments of the old ones."""
        row = []
        for column in self._header:
            cell = own.get(column, _EMPTY)
            value = fresh.get(column[0], cell.text or None)
            row.append(
                Cell("" if value is None else str(value), cell.comment) if cell.comment else value
            )
        return row

    def _fresh_rows(
        self, db: Connection, model: Interchange, first: Sequence[dict[str, Any]]
    ) -> Iterator[list[Any]]:
        """Each entry once. Marked rows always stay."""
        waiting, taken = dict(self._rows), {row[KEY] for row in first}
        yield from (self._row(waiting.pop(row[KEY], {}), row) for row in first)
        shown = (row for row in self._shown(db) if row[-1] not in taken)
        while chunk := list(islice(shown, 5000)):
            reasons = explain([(*row[:3], row[5], row[-2]) for row in chunk], model)
            for (*fields, _, key), why in zip(chunk, reasons, strict=True):
                fresh = dict(zip(HEADER[1:], (*fields, why, key), strict=True))
                yield self._row(waiting.pop(key, {}), fresh)
        for row in waiting.values():
            yield self._row(row, {"status": marked.GONE})

    def _shown(self, db: Connection) -> Iterator[tuple[Any, ...]]:
        size = 0
        for size, row in enumerate(stream(db, _ROWS), 1):
            if size <= MAX_ROWS or row[-1] in self._rows:
                yield row
        if size > MAX_ROWS:
            warn(f"{self._path} shows the first {MAX_ROWS:,} of {size:,} entries, and those marked")


def _announce(path: Path) -> None:
    """The name may be a slip, by which another sheet's marks go unheeded."""
    print(f"{path} did not exist, so it is a new review sheet, with no marks.", file=sys.stderr)
    sheets = (p for p in sorted(path.parent.glob("*")) if p.suffix in (".xlsx", ".csv", ".tsv"))
    others = {sheet.stem: sheet for sheet in sheets if sheet != path}
    for stem in get_close_matches(path.stem, others, n=1, cutoff=0.75):
        print(f"If you meant {others[stem]}, run the command again with it.", file=sys.stderr)


def _is_own(column: Column) -> bool:
    """Whether a person fills it in."""
    return column[0] not in HEADER[1:]


def _both(first: str, second: str) -> str:
    """What two rows for one entry say in one column."""
    return "; ".join(dict.fromkeys(filter(None, (first, second))))
