"""A result beside the user's own columns, as a row of a sheet or as a line of JSON."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from aligncombo.core.drawing import equation
from aligncombo.core.edits import wording
from aligncombo.core.results import DETAIL_KEYS, Result
from aligncombo.core.rows import Row, beside
from aligncombo.formats.common import format_links
from aligncombo.formats.jsonl import line_of, result_line
from aligncombo.formats.sheet_writing import SheetRow, write_sheet
from aligncombo.storage.files import PathLike, open_output

PAIR_KEYS = ("id", "source", "target")
LINK_KEYS = ("links", "possible", "possibleAlign", "reviewed", "phrases", *DETAIL_KEYS)
"""Names that our readers take as part of an alignment, and that no other column may so have."""


class Answer(Protocol):
    """What a job gives for one row."""

    @property
    def row(self) -> Row: ...

    def to_dict(self) -> dict[str, Any]: ...


class _Nested(NamedTuple):
    """A value that Parquet holds as it is, and a spreadsheet as text."""

    parquet_type: str
    as_text: Callable[[Any], str]


_DETAIL_TYPES = dict(zip(DETAIL_KEYS, ("DOUBLE[]", "INTEGER[][]", "INTEGER[][]"), strict=True))


def _phrases_text(phrases: list[dict[str, Any]]) -> str:
    return "; ".join(equation(p["source_text"], p["target_text"], p["differs"]) for p in phrases)


def _edits_text(edits: list[dict[str, Any]]) -> str:
    return "; ".join(f"{e['kind']}: {wording(e['source_text'], e['target_text'])}" for e in edits)


def _unaligned_text(sides: dict[str, list[str]]) -> str:
    return "; ".join(f"{side}: {' '.join(words)}" for side, words in sides.items() if words)


_NESTED = {
    "links": _Nested("INTEGER[][]", format_links),
    "phrases": _Nested(
        "STRUCT(source_span INTEGER[], target_span INTEGER[], source_text VARCHAR, "
        "target_text VARCHAR, source_chars INTEGER[], target_chars INTEGER[], "
        "probability DOUBLE, aligners VARCHAR[], differs VARCHAR)[]",
        _phrases_text,
    ),
    "edits": _Nested(
        "STRUCT(source_span INTEGER[], target_span INTEGER[], source_text VARCHAR, "
        "target_text VARCHAR, source_chars INTEGER[], target_chars INTEGER[], "
        "kind VARCHAR, same_meaning DOUBLE)[]",
        _edits_text,
    ),
    "unaligned": _Nested("STRUCT(source VARCHAR[], target VARCHAR[])", _unaligned_text),
    "target_tags": _Nested("VARCHAR[]", " ".join),
    "changes": _Nested("VARCHAR[]", ", ".join),
    "unsupported": _Nested("INTEGER[][]", lambda spans: " ".join(f"{a}:{b}" for a, b in spans)),
    "unsupported_text": _Nested("VARCHAR[]", " | ".join),
    "paraphrases": _Nested(
        "STRUCT(text VARCHAR, score DOUBLE)[]", lambda found: " | ".join(p["text"] for p in found)
    ),
}


def own_keys(answer: Answer) -> dict[str, Any]:
    """What a result adds to its row."""
    return {key: value for key, value in answer.to_dict().items() if key not in PAIR_KEYS}


def sheet_row(
    row: Row,
    theirs: Mapping[str, Any],
    after: Mapping[str, Any],
    name: str,
    before: Mapping[str, Any] | None = None,
) -> SheetRow:
    """The user's columns between ours, for the format of that name."""
    before = before or {}
    names = beside(theirs, [*before, *after, *(LINK_KEYS if "links" in before else ())])
    values = {**before, **{names[key]: value for key, value in theirs.items()}, **after}
    types = {names[key]: kind for key, kind in row.header.types.items() if key in names}
    for key in after.keys() & _NESTED.keys():
        if name == "parquet":
            types[key] = _NESTED[key].parquet_type
        elif after[key] is not None:
            values[key] = _NESTED[key].as_text(after[key])
    for key in after.keys() & _DETAIL_TYPES.keys():
        if name == "parquet":
            types[key] = _DETAIL_TYPES[key]
        else:
            del values[key]
    return SheetRow(values, types)


def json_line(ours: dict[str, Any], theirs: Mapping[str, Any]) -> str:
    """Our keys, and then the user's columns."""
    return line_of(ours | _renamed(theirs, ours), compact="phrases" in ours)


def _renamed(theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> dict[str, Any]:
    """The user's columns, with other names where they would pass for ours."""
    if not theirs:
        return {}
    names = beside(theirs, [*ours, *(LINK_KEYS if "target" in ours else ())])
    return {names[key]: value for key, value in theirs.items()}


def write_answers(answers: Iterable[Answer], path: PathLike | None, name: str) -> None:
    """As `jsonl`, or as one of the sheets."""
    if name != "jsonl":
        rows = (sheet_row(a.row, a.row.columns, own_keys(a), name) for a in answers)
        write_sheet(rows, path, name, PAIR_KEYS)
        return
    with open_output(path) as out:
        for answer in answers:
            ours = answer.to_dict()
            # Our own keys give these back, and a file without a header gave them no names.
            told = [key for key in PAIR_KEYS if key in ours or not answer.row.header.is_named]
            theirs = _renamed(answer.row.others(*told), ours)
            is_result = isinstance(answer, Result)
            out.write(result_line(ours, theirs) if is_result else line_of(ours | theirs))
