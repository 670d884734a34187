"""Numbers and phrases in table rows."""

import math
import re

from aligncombo.core.entries import Entry
from aligncombo.core.errors import excerpt
from aligncombo.formats.common import SURROGATE, looks_like_links

_PASTED_SPACE = re.compile(r"(?<!\d)[\xa0\u202f]|[\xa0\u202f](?!\d)")


def number(text: str) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < 1e18:
        raise ValueError(f"{excerpt(text)} is not a number of 0 or more")
    return value


def count(value: object) -> int:
    """A count is whole, so a spreadsheet's `1,200` and `1.200` are both twelve hundred."""
    grouped = isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", value.strip())
    return round(number(re.sub(r"\D", "", str(value)) if grouped else str(value)))


def probability(text: str) -> float:
    if (value := number(text)) > 1.001:
        raise ValueError(f"{excerpt(text)} is not a probability, from 0 to 1")
    return min(value, 1.0)


def links_in(field: str) -> str | None:
    if not looks_like_links(field):
        raise ValueError(f"{excerpt(field.strip())} is not a list of links")
    return " ".join(field.split()) or None


def chances(entry: Entry) -> tuple[float, float]:
    """Forward and backward, for formats that need both above 0. One stands in for the other."""
    known = [p for p in (entry.forward, entry.backward) if p is not None] or [1.0]
    return max(known[0], 1e-9), max(known[-1], 1e-9)


def respaced(text: str) -> str:
    """Typed text with plain spaces for the no-break ones of a web page, except inside a number."""
    return _PASTED_SPACE.sub(" ", text).strip()


def phrases(first: str, second: str) -> tuple[str, str]:
    # In another tool's table, a no-break space may be a token.
    first, second = (text.strip() or text.strip(" \t") for text in (first, second))
    if not first or not second:
        raise ValueError("a phrase is empty")
    if SURROGATE.search(first + second):
        raise ValueError("a phrase holds half of a \\u surrogate pair")
    return first, second
