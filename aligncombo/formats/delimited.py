"""The rows of a TSV or CSV file, whether a spreadsheet quoted them or a script did not."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, tee

from aligncombo.formats.cells import unguarded
from aligncombo.formats.files import MAX_LINE, Input, Line
from aligncombo.formats.sheets import Cells, Sheet
from aligncombo.storage.files import suffix_of

SEPARATORS = "\t;,|"
_MAX_CELL_LINES = 100
# Excel's hint, and the fence around a table that was pasted from Markdown.
_WRAPPING = re.compile(r"sep=[\t;,|]|```\w* *")
_TOKENISED_SPEECH = re.compile('(?:^|\t)" [^\t]* "(?:\t|$)')


def rows(lines: Iterable[Line], separator: str, quoted: bool = True) -> Iterator[Cells]:
    """Each row that holds data, with the number of its first line."""
    csv.field_size_limit(MAX_LINE)
    waiting = iter(lines)
    while line := next(waiting, None):
        number, text = line
        cells = text.split(separator)
        if quoted and '"' in text:
            waiting, following = tee(waiting)
            cells = _unquoted(text, following, separator) or cells
            del following  # or it would hold on to every later line
            for _ in range("".join(cells).count("\n")):
                next(waiting)
        if any(map(str.strip, cells)) and not _WRAPPING.fullmatch(text):
            yield number, cells


def _unquoted(text: str, following: Iterator[Line], separator: str) -> list[str]:
    """The row that begins with this line, or nothing if its quotes are plain text."""
    text = re.sub(f'(?<=[{separator}])\u00a0(?="[^"])', " ", text)
    as_r_writes_it = re.sub(r'\\(["\\])', lambda m: '""' if m[1] == '"' else m[1], text)
    unpadded = re.sub(f'"[ \u00a0]+(?=[{separator}]|$)', '"', text)
    several_lines = chain([text], (more for _, more in islice(following, _MAX_CELL_LINES)))
    is_padded = bool(re.search(f'(?:^|[{separator}]) +"[^"]', text))
    for lines in ([text], [as_r_writes_it], [unpadded], several_lines):
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, strict=True, skipinitialspace=is_padded)
        try:
            cells = next(reader)
        except csv.Error:
            continue
        # In a TSV file, a quote that is still open after a tab is speech.
        is_speech = separator == "\t" and any("\t" in cell.rpartition("\n")[0] for cell in cells)
        return [] if is_speech else cells
    return []


def _has_plain_quotes(source: Input) -> bool:
    """Whether a TSV file has a quote that no spreadsheet would have left bare, as MSRP has."""
    lines = dict(source.head)
    for number, cells in rows(source.head, "\t"):
        if number > _MAX_CELL_LINES:  # a later cell may go on below the head
            break
        bare = set(cells) & set(lines[number].split("\t"))
        if '"' in "".join(bare) or _TOKENISED_SPEECH.search(lines[number]):
            return True
    return False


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
        self._quoted = separator != "\t" or not _has_plain_quotes(source)

    @cached_property
    def head(self) -> list[Cells]:
        found: list[Cells] = []
        for number, cells in rows(self._source.head, self.separator, self._quoted):
            apart = [line.split(self.separator) for line in _joined_rows(cells, self.separator)]
            found += enumerate(apart or [cells], number)
        return found

    def rows(self, skip: int) -> Iterator[Cells]:
        for number, cells in rows(self._source, self.separator, self._quoted):
            if joined := _joined_rows(cells, self.separator):
                raise self.error(
                    number,
                    f"a quote opens here and closes on line {number + len(joined) - 1}, which "
                    f"would make {len(joined)} rows one; put the cell in quotes and write its own "
                    'as "", or remove the line breaks from it',
                )
            if number > skip:
                yield number, list(map(unguarded, cells))


def guess_separator(source: Input) -> str | None:
    """The separator that splits most lines alike, or None for one column."""
    if 2 * sum("\t" in line for line in source.sample) >= len(source.sample):
        return "\t"
    unquoted = re.sub('"[^"]*"', '""', "\n".join(source.sample)).replace("\u00a0", " ")
    best, best_share = None, 0.5
    for separator in SEPARATORS[1:]:
        widths = Counter(len(cells) for _, cells in Delimited(source, separator).head)
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
        share = count / widths.total() if width > 1 else 0
        # In prose a space follows each comma.
        is_prose = 2 * unquoted.count(separator + " ") > unquoted.count(separator)
        if is_prose and suffix_of(source.path) != ".csv" and (separator == "," or share < 1):
            continue
        if share > best_share:
            best, best_share = separator, share
    return best
