"""A cell's value as text, and text as a cell that a spreadsheet will not run."""

import datetime
import json
from typing import Any

from aligncombo.formats.common import format_links

_FORMULA_STARTS = ("=", "+", "-", "@")
_GUARDED = tuple(f" {mark}" for mark in _FORMULA_STARTS)


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula, by a space in front of it."""
    return " " + text if text.startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith(_GUARDED) else text


def is_missing(value: Any) -> bool:
    """None, or what pandas puts in an empty cell."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return value.date().isoformat()  # Excel has no date without a time
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def is_tokens(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(token, str) for token in value)


def is_link(value: Any) -> bool:
    is_two = isinstance(value, list | tuple) and len(value) == 2
    return is_two and all(type(index) is int and index >= 0 for index in value)


def typed_text(value: Any) -> str:
    """The cell as it would be typed: also a list of tokens, or one of links."""
    if is_tokens(value):
        return " ".join(value)
    if isinstance(value, list) and all(map(is_link, value)):
        return format_links(map(tuple, value))
    return cell_text(value)
