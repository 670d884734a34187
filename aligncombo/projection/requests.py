"""What a row asks to have carried: its `source_tags`, its `source_spans`, or its markup."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from aligncombo.core.errors import excerpt
from aligncombo.core.records import Record, Spaced, as_line
from aligncombo.core.sentences import MAX_CHARACTERS, MAX_TOKENS
from aligncombo.formats.cells import cell_text, is_missing, is_tokens
from aligncombo.language.languages import language
from aligncombo.projection import bio
from aligncombo.projection.words import Side, side_of

MAX_ELEMENTS = 300
_SPANS = 'write source_spans as [{"start": 0, "end": 5, "label": "NAME"}]'


class Request(NamedTuple):
    """`tags` and `spans` are None where the row has no such column."""

    source: Side
    target: Side
    tags: list[str] | None
    spans: list[dict[str, Any]] | None

    @property
    def has_marks(self) -> bool:
        return bool(self.source.elements or self.spans or set(self.tags or ()) - {"O"})


def request_of(record: Record, langs: tuple[str, str], keep_tokens: bool) -> Request:
    """Raises ValueError for a row that cannot be used."""
    if record.row.problem:
        raise ValueError(record.row.problem)
    tags, spans = _tags(_cell(record, "source_tags")), _cell(record, "source_spans")
    texts = [record.source, record.target]
    if tags is not None and isinstance(record.source, str):
        texts[0] = Spaced(record.source)
    if (size := max(len(as_line(text)) for text in texts)) > MAX_CHARACTERS:
        raise ValueError(
            f"a sentence has {size:,} characters, past the limit of {MAX_CHARACTERS:,}; split it"
        )
    source, target = (
        side_of(text, language(lang), tags is None, keep_tokens)
        for text, lang in zip(texts, langs, strict=True)
    )
    _check_sizes(source, target)
    if tags is not None and len(tags) != len(source.tokens):
        raise ValueError(
            f"source_tags has {len(tags)} tags for {len(source.tokens)} tokens; give the source "
            "as a list of tokens, or with spaces between them, and a tag for each"
        )
    return Request(source, target, tags, None if spans is None else _spans(spans, source.text))


def _check_sizes(*sides: Side) -> None:
    for side in sides:
        if len(side.words) > MAX_TOKENS:
            raise ValueError(
                f"a sentence has {len(side.words):,} tokens, "
                f"past the limit of {MAX_TOKENS:,}; split it"
            )
        if len(side.elements) > MAX_ELEMENTS:
            raise ValueError(
                f"a sentence has {len(side.elements):,} tags, "
                f"past the limit of {MAX_ELEMENTS}; split it"
            )


def _cell(record: Record, name: str) -> Any:
    """A sheet holds a list as its JSON, and a frame as an array."""
    cell: Any = record.row.columns.get(name)
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            raise ValueError(f"{name} is not valid JSON: {excerpt(cell)}") from None
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    return None if is_missing(cell) else cell


def _tags(cell: Any) -> list[str] | None:
    if cell is None:
        return None
    tags = cell.split() if isinstance(cell, str) else cell
    if not is_tokens(tags):
        raise ValueError(
            f'source_tags must be names, as in ["B-PER", "O"], not {excerpt(cell_text(cell))}'
        )
    bio.spans_of(tags)
    return list(tags)


def _spans(cell: Any, text: str) -> list[dict[str, Any]]:
    if not isinstance(cell, list | tuple) and cell != "":
        raise ValueError(f"{excerpt(cell_text(cell))} is no list; {_SPANS}")
    spans = []
    for given in cell:
        if isinstance(given, list | tuple):  # as spaCy and doccano write them
            given = dict(zip(("start", "end", "label"), given, strict=False))
        start, end = (
            given.get(key) if isinstance(given, Mapping) else None for key in ("start", "end")
        )
        if type(start) is not int or type(end) is not int:
            raise ValueError(f"{excerpt(cell_text(given))} is no span; {_SPANS}")
        if not 0 <= start <= end <= len(text):
            raise ValueError(
                f"the span from {start} to {end} does not fit the source, which has {len(text)} "
                "characters; count characters from 0, and end after the last one"
            )
        spans.append(dict(given))
    return spans
