"""Tables as TSV, CSV and JSON Lines, with the fields of `Entry` as columns or keys."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from aligncombo.core.entries import ACCEPTED, ADDS, OWN_RULES, Entry
from aligncombo.core.errors import excerpt
from aligncombo.formats.headers import Headed
from aligncombo.formats.jsonl import line_of
from aligncombo.formats.opening import Opened, likeliest_sheet, named_header, possible_sheets
from aligncombo.formats.sheets import Sheet, plain_cell
from aligncombo.formats.tables import marked, term_lists
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import count, phrases, probability

EXAMPLE = '{"source": "gave up", "target": "quit", "forward": 0.5}'
MEASURED = {"forward", "backward", "count", "kind", "probability"}
"""A header or an object with one of these is a table, and not a list of sentences."""
_KNOWN = {*Entry._fields, "probability"}


def _examples(value: Any) -> list[list[str]]:
    return [[str(a), str(b)] for a, b in (json.loads(value) if isinstance(value, str) else value)]


def _evidence(value: Any) -> dict[str, float]:
    facts = dict(json.loads(value) if isinstance(value, str) else value)
    return {str(name): fact + 0 for name, fact in facts.items()}


def _rule(value: Any) -> str:
    if (rule := str(value).strip().lower()) not in (*OWN_RULES, ACCEPTED):
        raise ValueError(f"the rule {excerpt(rule)} is not adds, replaces or accepted")
    return rule


_TYPES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(Entry._fields[2:6], lambda value: probability(str(value))),
    **dict.fromkeys(Entry._fields[6:10], count),
    **dict.fromkeys(("links", "kind"), lambda value: str(value).strip()),
    "score": lambda value: probability(str(value)),
    "examples": _examples,
    "evidence": _evidence,
    "rule": _rule,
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
    # Two phrases with nothing measured are somebody's own rule.
    return Entry(*phrases(row["source"], row["target"]), **(given or {"rule": ADDS}))


def parse(line: str, beside: Beside) -> Iterator[Entry]:
    row = json.loads(line)
    yield _entry(row if isinstance(row, dict) else {})
    if not beside.unread:
        _note_others(row, beside)


def _note_others(names: Iterable[str], beside: Beside) -> None:
    if others := set(names) - _KNOWN:
        beside.unread.append(f"its column {min(others)!r}")


def text(entry: Entry, mutual: bool) -> str | None:
    return line_of(entry._asdict())


def find_header(source: Opened) -> Headed | None:
    return named_header(source, ("source", "target"))


def _likeliest_sheet(source: Opened) -> Sheet:
    """Groups of terms differ in length, so no separator may split the rows alike."""

    def split_rows(sheet: Sheet) -> int:
        return sum(len(cells) > 1 for _, cells in sheet.head)

    return likeliest_sheet(source) or max(possible_sheets(source, ",;\t"), key=split_rows)


def read_columns(source: Opened, beside: Beside) -> Iterator[Entry]:
    if isinstance(source, Sheet):
        beside.unread.append("its other sheets and its formatting")
    if not (header := find_header(source)):
        if review := named_header(source, [plain_cell(marked.KEY)]):
            raise review.sheet.error(
                review.line, "a review sheet needs its columns source and target"
            )
        return term_lists.read(_likeliest_sheet(source), beside)
    return (marked.read if marked.is_review(header.names) else _read_fields)(header, beside)


def _read_fields(headed: Headed, beside: Beside) -> Iterator[Entry]:
    def entries(cells: list[str]) -> Iterator[Entry]:
        if any(map(str.strip, cells[len(headed.names) :])):
            raise ValueError(f"found {len(cells)} cells")
        yield _entry(dict(zip(headed.names, cells, strict=False)))

    _note_others(headed.names, beside)
    if headed.titles:
        beside.unread.append("the rows above its header")
    return headed.parsed(entries)


def cells_of(entry: Entry) -> dict[str, Any]:
    return entry._asdict() | {
        "examples": entry.examples or None,
        "evidence": entry.evidence or None,
    }
