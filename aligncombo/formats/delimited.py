"""The rows of a TSV or CSV file, whether a spreadsheet quoted them or a script did not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain

from aligncombo.formats.cells import unguarded
from aligncombo.formats.files import Input, Line
from aligncombo.formats.sheets import Cells, Sheet
from aligncombo.storage.files import suffix_of

SEPARATORS = "\t;,|"
_PAD = "[ \u00a0]*"
# Excel's hint, and the fence around a table that was pasted from Markdown.
_WRAPPING = re.compile(r"sep=[\t;,|]|```\w* *")
_QUOTED = r'"(?:[^"]|"")*+"'
_BACKSLASHED = r'"(?:[^"\\]|\\.)*+"'


@cache
def _well_quoted(separator: str, quoted: str = _QUOTED) -> re.Pattern[str]:
    """A whole row as a spreadsheet writes it, or one whose last cell goes on in the next line."""
    mark = re.escape(separator)
    cell = rf'(?:{_PAD}{quoted}{_PAD}|[^"{mark}]*+)'
    return re.compile(rf'(?:{cell}{mark})*+(?:{cell}|(?P<open>"(?:[^"]|"")*+))')


@cache
def _cell(separator: str, quoted: str) -> re.Pattern[str]:
    """A quoted cell or else a bare one, in which a stray quote is text."""
    mark = re.escape(separator)
    return re.compile(rf"{_PAD}(?P<quoted>{quoted}){_PAD}{mark}|(?P<bare>[^{mark}]*){mark}")


def _is_whole(text: str, separator: str, quoted: str = _QUOTED) -> bool:
    match = _well_quoted(separator, quoted).fullmatch(text)
    return bool(match and not match["open"])


def _has_backslashes(text: str, separator: str) -> bool:
    """Whether the row writes a quote inside a cell as R and MySQL do."""
    escapes = '\\"' in text and not _is_whole(text, separator)
    return escapes and _is_whole(text, separator, _BACKSLASHED)


def _unquoted(text: str, separator: str, quoted: str = _QUOTED) -> list[str]:
    escape = '"(")' if quoted == _QUOTED else r'\\(["\\])'
    return [
        re.sub(escape, r"\1", match["quoted"][1:-1]) if match["quoted"] else match["bare"]
        for match in _cell(separator, quoted).finditer(text + separator)
    ]


def is_quoted(source: Input, separator: str) -> bool:
    """Whether `"` quotes cells. In a TSV file it may be plain text, as in MSRP."""
    if separator != "\t":
        return True
    pattern, row = _well_quoted(separator), ""
    for line in source.sample:
        if _has_backslashes(line, separator):
            continue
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


def rows(lines: Iterable[Line], separator: str, quoted: bool) -> Iterator[Cells]:
    """Each row that holds data, with the number of its first line."""
    pattern, waiting = _well_quoted(separator), iter(lines)
    while line := next(waiting, None):
        number, text = line
        cells = text.split(separator)
        if quoted and _has_backslashes(text, separator):
            cells = _unquoted(text, separator, _BACKSLASHED)
        elif quoted and '"' in text:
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
                cells = _unquoted(text, separator)
            elif taken:
                waiting = chain(taken, waiting)
        if any(map(str.strip, cells)) and not _WRAPPING.fullmatch(text):
            yield number, cells


def _joined_rows(cells: list[str], separator: str) -> list[str]:
    """The row's lines if each would be a whole row, as when two stray quotes have met."""
    lines = separator.join(cells).split("\n")
    between_cells = r",(?! )" if separator == "," else re.escape(separator)
    widths = (1 + len(re.findall(between_cells, line)) for line in lines)
    return lines if len(lines) > 1 and min(widths) >= max(2, len(cells)) else []


class Delimited(Sheet):
    unit = "line"

    def __init__(self, source: Input, separator: str) -> None:
        self.path, self.name, self.types = source.path, source.name, ()
        self.separator, self._source = separator, source
        self._quoted = is_quoted(source, separator)

    @cached_property
    def head(self) -> list[Cells]:
        found: list[Cells] = []
        for number, cells in rows(self._source.head, self.separator, self._quoted):
            apart = [line.split(self.separator) for line in _joined_rows(cells, self.separator)]
            found += enumerate(apart or [cells], number)
        return found

    def rows(self, skip: int) -> Iterator[Cells]:
        lines = (line for line in self._source if line[0] > skip)
        for number, cells in rows(lines, self.separator, self._quoted):
            if joined := _joined_rows(cells, self.separator):
                raise self.error(
                    number,
                    f"a quote opens here and closes on line {number + len(joined) - 1}, which "
                    f"would make {len(joined)} rows one; put the cell in quotes and write its own "
                    'as "", or remove the line breaks from it',
                )
            yield number, list(map(unguarded, cells))


def guess_separator(source: Input) -> str | None:
    """The separator that splits most lines alike, or None for one column."""
    if 2 * sum("\t" in line for line in source.sample) >= len(source.sample):
        return "\t"
    best, best_share = None, 0.5
    for separator in SEPARATORS[1:]:
        widths = Counter(len(cells) for _, cells in Delimited(source, separator).head)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        if width < 2:
            continue
        share = count / widths.total()
        # In prose a space follows each comma.
        bare = re.sub(_QUOTED, '""', "\n".join(source.sample)).replace("\u00a0", " ")
        prose = 2 * bare.count(separator + " ") > bare.count(separator)
        if prose and suffix_of(source.path) != ".csv" and (separator == "," or share < 1):
            continue
        if share > best_share:
            best, best_share = separator, share
    return best
