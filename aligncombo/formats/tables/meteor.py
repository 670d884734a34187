"""METEOR 1.5: gzip, with three lines an entry: a probability and the two phrases."""

import re
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.files import Input
from aligncombo.formats.tables.beside import Beside
from aligncombo.formats.tables.numbers import chances, number, phrases


def detect(line: str) -> bool:
    return bool(re.fullmatch(r"\s*\d*\.?\d+(?:[eE][-+]?\d+)?\s*", line))


def read(source: Input, beside: Beside) -> Iterator[Entry]:
    lines = iter(source)
    for at, chance in lines:
        if not chance.strip():
            continue
        first, second = next(lines, (0, ""))[1], next(lines, (0, ""))[1]
        try:
            yield Entry(*phrases(first, second), min(1.0, number(chance)))
        except ValueError as error:
            fix = "each entry is three lines: a probability, a phrase and a phrase"
            raise source.error(at, f"{error}; {fix}") from None


def text(entry: Entry, mutual: bool) -> str | None:
    return f"{chances(entry)[0]:.6g}\n{entry.source}\n{entry.target}\n"
