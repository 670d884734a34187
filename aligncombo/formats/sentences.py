"""Single sentences: one a line, or one in each row of a sheet. Each is both sides of a record."""

from collections.abc import Iterator, Sequence

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import UNNAMED, Row
from aligncombo.formats.columns import rows_of, text_in
from aligncombo.formats.files import Input
from aligncombo.formats.headers import Headed, columns_of, find_header
from aligncombo.formats.layout import (
    Layout,
    chosen_columns,
    mean_words,
    named_roles,
    no_such_columns,
)
from aligncombo.formats.names import plain_name, role_of
from aligncombo.formats.opening import Opened, likeliest_sheet, open_input, possible_sheets
from aligncombo.formats.reading import Reading, nothing_in
from aligncombo.formats.sheet_writing import sheet_format
from aligncombo.storage.files import PathLike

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
    wanted = {role: name.strip() for role, name in chosen.items() if name}
    if isinstance(source, Input) and (
        how.format == "lines" or not (wanted or sheet_format(source.path))
    ):
        return None
    if how.columns and ("," in how.columns or how.columns.strip() == "0"):
        raise AligncomboError("--columns takes one column here: its name, or its number from 1")
    sheet = likeliest_sheet(source) or possible_sheets(source, "\t")[0]
    headed = None if how.no_header else find_header([sheet], lambda row: _is_header(row, wanted))
    if not headed and isinstance(source, Input) and not wanted:
        return None
    headed = headed or Headed(sheet)
    if (roles := chosen_columns(wanted, headed.names)) is None:
        raise no_such_columns(sheet, list(wanted.values()))
    if not sheet.head:
        return None
    width = len(headed.names) or max(len(cells) for _, cells in sheet.head)
    named = named_roles(headed.names)
    if "id" in named:
        roles.setdefault("id", named["id"])
    if "source" not in roles:
        roles["source"] = _only_text(headed, named, width)
    return Layout(headed, roles, width)


def _is_header(row: Headed, wanted: dict[str, str]) -> bool:
    if not all(map(str.isdecimal, wanted.values())):
        return chosen_columns(wanted, row.names) is not None
    is_usual = any(role_of(name) or plain_name(name) in _USUAL_NAMES for name in row.names)
    return is_usual or bool(row.sheet.types)


def _only_text(headed: Headed, named: dict[str, int], width: int) -> int:
    if width == 1 or named.keys() & {"text", "source"}:
        return named.get("text", named.get("source", 0))
    texts = [k for k, own in enumerate(columns_of(headed.sample, width)) if mean_words(own) >= 2]
    if len(texts) != 1:
        names = headed.names or [str(k + 1) for k in range(width)]
        raise AligncomboError(
            f"{headed.sheet.name}: choose the sentences' column from "
            f"{excerpt(', '.join(names), 200)}, as in --columns {names[-1]}"
        )
    return texts[0]
