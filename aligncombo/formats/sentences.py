"""Single sentences: one a line, or one in each row of a sheet. Each is both sides of a record."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import UNNAMED, Header, Row
from aligncombo.formats import jsonl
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


def read_sentences(
    paths: Sequence[PathLike], how: Reading, label: str | None = None
) -> Iterator[Record]:
    """Blank lines and empty cells keep their rows. `label` names the column of the labels."""
    sources = [open_input(path, how.encoding, how.sheet) for path in paths]
    chosen = {"source": how.columns, "id": how.id_column, "label": label}
    wanted = {role: name.strip() for role, name in chosen.items() if name}
    rows = [_opened(source, how, wanted) for source in sources]  # so that a mistake shows at once
    return _records(chain.from_iterable(rows), sources)


def _opened(source: Opened, how: Reading, wanted: dict[str, str]) -> Iterator[Row]:
    if "source" in wanted and isinstance(source, Input) and jsonl.detect(source):
        return _json_rows(source, Header(wanted))
    return _rows(source, _layout(source, how, wanted))


def _json_rows(source: Input, header: Header) -> Iterator[Row]:
    for number, line in source.filled():
        try:
            item = json.loads(line)
        except (ValueError, RecursionError):
            item = None
        if isinstance(item, dict) and item.keys() >= {*header.roles.values()}:
            yield Row(source.at(number), item, header)
        else:
            keys = " and ".join(map(repr, header.roles.values()))
            problem = f"expected a JSON object with {keys}, found {excerpt(line)}"
            yield Row(source.at(number), {}, header, problem)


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
    label = text_in(row, "label") or None
    return Record(text_in(row, "id") or str(number), text, text, row, label=label)


def _rows(source: Opened, layout: Layout | None) -> Iterator[Row]:
    if layout:
        yield from rows_of(layout)
    elif isinstance(source, Input):
        yield from (Row(source.at(number), {"source": line}) for number, line in source)


def _layout(source: Opened, how: Reading, wanted: dict[str, str]) -> Layout | None:
    """None for plain lines."""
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
    if "label" in roles and roles["label"] not in {*range(width)} - {roles["source"]}:
        raise AligncomboError(
            f"{sheet.name}: --label {wanted['label']} must be a column beside that of the texts"
        )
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
