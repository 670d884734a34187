"""The rows of a TSV or CSV file, whether a spreadsheet quoted them or a script did not."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain

from aligncombo.formats.files import MAX_LINE, Input, Line
from aligncombo.storage.files import suffix_of

Row = tuple[int, list[str]]
SEPARATORS = "\t;,|"
_QUOTED = r'"(?:[^"]|"")*+"'


@cache
def _well_quoted(separator: str) -> re.Pattern[str]:
    """A whole row as a spreadsheet writes it, or one whose last cell goes on in the next line."""
    mark = re.escape(separator)
    cell = rf'(?: *{_QUOTED} *|[^"{mark}]*+)'
    return re.compile(rf'(?:{cell}{mark})*+(?:{cell}|(?P<open>"(?:[^"]|"")*+))')


def is_quoted(source: Input, separator: str) -> bool:
    """Whether `"` quotes cells. In a TSV file it may be plain text, as in MSRP."""
    if separator != "\t":
        return True
    pattern, row = _well_quoted(separator), ""
    for line in source.sample:
        # `" hello "` is tokenised text, and an open quote with a tab in it is speech.
        match = pattern.fullmatch(row := row + line)
        if (
            not match
            or "\t" in (match["open"] or "")
            or re.search('(?:^|\t)" [^\t]* "(?:\t|$)', row)
        ):
            return False
        row = row if match["open"] else ""
    return True


def rows(lines: Iterable[Line], separator: str, quoted: bool) -> Iterator[Row]:
    """Each row that is not blank, with the number of its first line."""
    csv.field_size_limit(MAX_LINE)
    pattern, waiting = _well_quoted(separator), iter(lines)
    while line := next(waiting, None):
        number, text = line
        cells = text.split(separator)
        if quoted and '"' in text:
            taken: list[Line] = []
            while (match := pattern.fullmatch(text)) and match["open"] and len(taken) < 100:
                if (separator == "\t" and "\t" in match["open"]) or not (
                    more := next(waiting, None)
                ):
                    break
                taken.append(more)
                text += "\n" + more[1]
            # Outside a TSV file, a stray quote in one cell does not unquote the others.
            if (match and not match["open"]) or (not match and not taken and separator != "\t"):
                cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            elif taken:
                waiting = chain(taken, waiting)
        if any(map(str.strip, cells)):
            yield number, cells


def head_rows(source: Input, separator: str) -> list[Row]:
    return list(rows(source.head, separator, is_quoted(source, separator)))


def named_header(source: Input, wanted: Collection[str]) -> tuple[str, int, list[str]] | None:
    """The separator, the line and the names of a header that has all the wanted ones."""
    for separator in SEPARATORS[:3]:
        for at, cells in rows(source.head[:12], separator, True):
            names = ["_".join(cell.lower().split()) for cell in cells]
            if set(wanted) <= set(names):
                return separator, at, names
    return None


def guess_separator(source: Input) -> str | None:
    """The separator that splits most lines alike, or None for one column."""
    if 2 * sum("\t" in line for line in source.sample) >= len(source.sample):
        return "\t"
    best, best_share = None, 0.5
    for separator in SEPARATORS[1:]:
        widths = Counter(len(cells) for _, cells in head_rows(source, separator))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        if width < 2:
            continue
        share = count / widths.total()
        # In prose a space follows each comma.
        bare = re.sub(_QUOTED, '""', "\n".join(source.sample))
        prose = 2 * bare.count(separator + " ") > bare.count(separator)
        if prose and suffix_of(source.path) != ".csv" and (separator == "," or share < 1):
            continue
        if share > best_share:
            best, best_share = separator, share
    return best


def as_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula. Readers here drop the added space."""
    return " " + text if text.startswith(("=", "+", "-", "@")) else text
