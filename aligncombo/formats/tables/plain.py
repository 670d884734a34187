"""Tables as TSV, CSV and JSON Lines, with the fields of `Entry` as columns or keys."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from aligncombo.core.entries import Entry
from aligncombo.core.errors import warn
from aligncombo.formats.cells import as_cell, cell_text
from aligncombo.formats.headers import looks_like_header
from aligncombo.formats.jsonl import line_of
from aligncombo.formats.opening import Opened, likeliest_sheet, named_header, possible_sheets
from aligncombo.formats.sheets import Sheet
from aligncombo.formats.tables.numbers import count, phrases, probability

EXAMPLE = '{"source": "gave up", "target": "quit", "forward": 0.5}'
MEASURED = {"forward", "backward", "count", "kind", "probability"}
"""A header or an object with one of these is a table, and not a list of sentences."""


def _examples(value: Any) -> list[list[str]]:
    return [[str(a), str(b)] for a, b in (json.loads(value) if isinstance(value, str) else value)]


def _evidence(value: Any) -> dict[str, float]:
    facts = dict(json.loads(value) if isinstance(value, str) else value)
    return {str(name): fact + 0 for name, fact in facts.items()}


_TYPES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(Entry._fields[2:6], lambda value: probability(str(value))),
    **dict.fromkeys(Entry._fields[6:10], count),
    **dict.fromkeys(("links", "kind"), lambda value: str(value).strip()),
    "score": lambda value: probability(str(value)),
    "examples": _examples,
    "evidence": _evidence,
}


def _entry(row: Mapping[str, Any]) -> Entry:
    if not isinstance(row.get("source"), str) or not isinstance(row.get("target"), str):
        raise ValueError("expected two phrases, as source and target")
    row = {"forward": row.get("probability"), **row}
    try:
        given = {
            key: kind(row[key]) for key, kind in _TYPES.items() if row.get(key) not in (None, "")
        }
    except TypeError:
        raise ValueError(
            "examples must be pairs of sentences, and evidence named numbers"
        ) from None
    return Entry(*phrases(row["source"], row["target"]), **given)


def parse(line: str, dropped: Counter[str]) -> Iterator[Entry]:
    row = json.loads(line)
    yield _entry(row if isinstance(row, dict) else {})


def text(entry: Entry, mutual: bool) -> str | None:
    return line_of(entry._asdict())


def find_header(source: Opened) -> tuple[Sheet, int, list[str]] | None:
    return named_header(source, ("source", "target"))


def _without_names(source: Opened) -> tuple[Sheet, int, list[str]]:
    sheet, skip = likeliest_sheet(source) or possible_sheets(source, ",")[0], 0
    head = sheet.head
    if head and looks_like_header(head[0][1], [cells for _, cells in head[1:]]):
        skip = head[0][0]
        warn(f"{sheet.at(skip)}: taken as a header; if it is an entry, put source,target above")
    return sheet, skip, list(Entry._fields[:3])


def read_columns(source: Opened) -> Iterator[Entry]:
    """Without a header, the columns are source, target and, optionally, forward."""
    sheet, skip, names = find_header(source) or _without_names(source)
    for at, values in sheet.body(skip, names):
        cells = list(map(cell_text, values))
        try:
            if any(map(str.strip, cells[len(names) :])):
                raise ValueError(f"found {len(cells)} cells")
            yield _entry(dict(zip(names, cells, strict=False)))
        except (ValueError, RecursionError) as error:
            raise sheet.error(at, f"{error}; the columns are {', '.join(names)}") from None


def row_text(cells: list[Any] | tuple[Any, ...], separator: str) -> str:
    out = io.StringIO()
    safe = [as_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(out, delimiter=separator, lineterminator="\n").writerow(safe)
    return out.getvalue()


def columns_text(entry: Entry, mutual: bool, separator: str) -> str | None:
    return row_text(cells_of(entry), separator)


def cells_of(entry: Entry) -> list[Any]:
    return [*entry[:-2], *(cell_text(nested) if nested else None for nested in entry[-2:])]
