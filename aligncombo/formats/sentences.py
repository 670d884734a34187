"""Single sentences: one a line, or one in each row of a sheet. Each is both sides of a record."""

from collections.abc import Iterator, Sequence

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import UNNAMED, Row
from aligncombo.formats.columns import rows_of, text_in
from aligncombo.formats.files import Input
from aligncombo.formats.headers import is_known_name, mean_words, named_roles, plain_name
from aligncombo.formats.layout import Layout, chosen_columns, no_such_columns
from aligncombo.formats.opening import Opened, likeliest_sheet, open_input, possible_sheets
from aligncombo.formats.reading import Reading, nothing_in
from aligncombo.formats.sheet_writing import sheet_format
from aligncombo.storage.files import PathLike

_MAX_TITLES = 10
_USUAL_NAMES = {"title", "titre", "utterance", "query", "name", "description", "input"}


def read_sentences(paths: Sequence[PathLike], how: Reading) -> Iterator[Record]:
    """Blank lines and empty cells keep their rows."""
    sources = [open_input(path, how.encoding, how.sheet) for path in paths]
    layouts = [_layout(source, how) for source in sources]  # so that a mistake shows at once
    rows = (row for both in zip(sources, layouts, strict=True) for row in _rows(*both))
    return _records(rows, sources)


def _records(rows: Iterator[Row], sources: Sequence[Opened]) -> Iterator[Record]:
    is_empty = True
    for number, row in enumerate(rows, 1):
        record = _record(number, row)
        is_empty = is_empty and not row.problem and not as_line(record.source).strip()
        yield record
    if is_empty:
        raise nothing_in(sources, "sentences")


def _record(number: int, row: Row) -> Record:
    text = text_in(row, "source") if row.header is not UNNAMED else row.columns["source"]
    return Record(text_in(row, "id") or str(number), text, text, row)


def _rows(source: Opened, layout: Layout | None) -> Iterator[Row]:
    if layout:
        yield from rows_of(layout)
    elif isinstance(source, Input):
        yield from (Row(source.at(number), {"source": line}) for number, line in source)


def _layout(source: Opened, how: Reading) -> Layout | None:
    """None for plain lines."""
    chosen = {"source": how.columns, "id": how.id_column}
    wanted = {role: plain_name(name) for role, name in chosen.items() if name}
    if isinstance(source, Input) and (
        how.format == "lines" or not (wanted or sheet_format(source.path))
    ):
        return None
    if how.columns and ("," in how.columns or how.columns.strip() == "0"):
        raise AligncomboError("--columns takes one column here: its name, or its number from 1")
    sheet = likeliest_sheet(source) or possible_sheets(source, "\t")[0]
    for k, (number, cells) in enumerate([] if how.no_header else sheet.head[:_MAX_TITLES]):
        body = [row for _, row in sheet.head[k + 1 :]]
        given = chosen_columns(wanted, cells)
        is_header = any(is_known_name(c) or plain_name(c) in _USUAL_NAMES for c in cells)
        by_name = not all(map(str.isdecimal, wanted.values()))
        if given is not None and (sheet.types or by_name or is_header):
            roles = {
                role: k for role, k in named_roles(cells, body).items() if role == "id"
            } | given
            roles["source"] = given.get("source", -1)
            if roles["source"] < 0:
                roles["source"] = _only_text(sheet.name, cells, body)
            titles = tuple(line for line, _ in sheet.head[:k])
            return Layout(sheet, roles, len(cells), number, titles, tuple(cells))
    if (numbered := chosen_columns(wanted, [])) is None:
        raise no_such_columns(sheet, list(wanted.values()))
    if not sheet.head or (isinstance(source, Input) and not wanted):
        return None
    body = [row for _, row in sheet.head]
    width = max(map(len, body))
    if "source" not in numbered:
        numbered["source"] = _only_text(sheet.name, [str(k + 1) for k in range(width)], body)
    return Layout(sheet, numbered, width)


def _only_text(file: str, names: list[str], body: list[list[str]]) -> int:
    named = named_roles(names, body)
    if len(names) == 1 or named.keys() & {"text", "source"}:
        return named.get("text", named.get("source", 0))
    texts = [k for k in range(len(names)) if mean_words(body, k) >= 2]
    if len(texts) != 1:
        raise AligncomboError(
            f"{file}: choose the sentences' column from {excerpt(', '.join(names), 200)}, "
            f"as in --columns {names[-1]}"
        )
    return texts[0]
