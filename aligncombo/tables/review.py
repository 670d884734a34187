"""The review sheet: entries with an example, which a person marks as accepted or rejected.

A spreadsheet program may turn `may 5` into a date, or lose letters in another encoding. So a row
is known by its key, and the phrases are written afresh each time.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.sheets import read_sheet, write_sheet

KEY = "key v1"
"""The key column's name holds the sheet's format version."""
HEADER = (
    "mark",
    "source",
    "target",
    "kind",
    "score",
    "count",
    "groups",
    "status",
    "example",
    "reworded",
    KEY,
)
MAX_ROWS = 50_000
KEY_SQL = "'k' || md5(least(source, target) || chr(9) || greatest(source, target))[:16]"
_MARKS = dict.fromkeys(
    ("accept", "accepted", "a", "yes", "y", "oui", "ok", "keep", "true", "1"), "accept"
)
_MARKS |= dict.fromkeys(
    ("reject", "rejected", "r", "no", "n", "non", "drop", "false", "0"), "reject"
)


class Review:
    """The rows that a person has marked or written in, with any columns that they added."""

    def __init__(self, path: Path) -> None:
        self._path, self._rows, self._added = path, dict[str, dict[str, Any]](), list[str]()
        if path.exists():
            self._read()

    def _read(self) -> None:
        rows = read_sheet(self._path)
        header = next(
            (cells for _, cells in rows if any(c.lower().startswith("key v") for c in cells)), []
        )
        names = [cell.lower() if cell.lower() in HEADER else cell for cell in header]
        if not {"mark", KEY} <= set(names):
            raise AligncomboError(
                f"{self._path}: not a review sheet of this release, as it lacks the columns 'mark' "
                f"and {KEY!r}; restore them, or give a new file name"
            )
        for number, cells in rows:
            names += [""] * (len(cells) - len(names))
            row = {
                name or f"column {k + 1}": cell
                for k, (name, cell) in enumerate(zip(names, cells, strict=False))
                if cell
            }
            self._added += [name for name in row if name not in HEADER and name not in self._added]
            if row.keys() - set(HEADER[1:]):
                self._keep(row, f"{self._path}, row {number}")

    def _keep(self, row: dict[str, Any], where: str) -> None:
        if "mark" in row and row["mark"].lower() not in _MARKS:
            raise AligncomboError(
                f"{where}: the mark {excerpt(row['mark'])} is unclear; write accept or reject"
            )
        if KEY not in row:
            raise AligncomboError(
                f"{where}: the row has no key; only rows that were written here can be marked"
            )
        row["mark"] = _MARKS.get(row.get("mark", "").lower())
        if self._rows.setdefault(row[KEY].lower(), row)["mark"] != row["mark"]:
            raise AligncomboError(
                f"{where}: an earlier row gives this entry another mark; remove one"
            )

    def load_marks(self, db: Connection) -> None:
        load(
            db,
            "marks",
            {"key": "VARCHAR", "mark": "VARCHAR"},
            ((k, r["mark"]) for k, r in self._rows.items()),
        )

    def write(self, db: Connection) -> None:
        write_sheet(self._path, [*HEADER, *self._added], self._fresh_rows(db), ("accept", "reject"))

    def _fresh_rows(self, db: Connection) -> Iterator[list[Any]]:
        """Each entry once, the likeliest synonyms first. Marked rows always stay."""
        query = f"""WITH once AS (
            SELECT *, {KEY_SQL} AS key FROM judged
            QUALIFY row_number() OVER (PARTITION BY key ORDER BY source) = 1
        )
        SELECT source, target, kind, score, count, groups, coalesce('left out: ' || reason, 'kept'),
            examples[1][1], examples[1][2], key
        FROM once ORDER BY score DESC, count DESC, source, target"""
        waiting, size = dict(self._rows), 0
        for size, fields in enumerate(stream(db, query), 1):
            if (own := waiting.pop(fields[-1], {})) or size <= MAX_ROWS:
                yield [own.get("mark"), *fields, *map(own.get, self._added)]
        for row in waiting.values():
            yield list(
                map((row | {"status": "no longer in the corpus"}).get, [*HEADER, *self._added])
            )
        if size > MAX_ROWS:
            warn(f"{self._path} shows the {MAX_ROWS:,} best of {size:,} entries, and those marked")
