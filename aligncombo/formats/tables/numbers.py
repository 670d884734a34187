"""Numbers in table rows."""

import math
import re

from aligncombo.core.entries import Entry
from aligncombo.core.errors import excerpt
from aligncombo.formats.common import SURROGATE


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


def chances(entry: Entry) -> tuple[float, float]:
    """Forward and backward, for formats that need both above 0. One stands in for the other."""
    known = [p for p in (entry.forward, entry.backward) if p is not None] or [1.0]
    return max(known[0], 1e-9), max(known[-1], 1e-9)


def phrases(first: str, second: str) -> tuple[str, str]:
    first, second = first.strip(" \t"), second.strip(" \t")
    if not first or not second:
        raise ValueError("a phrase is empty")
    if SURROGATE.search(first + second):
        raise ValueError("a phrase holds half of a \\u surrogate pair")
    return first, second
