"""`source ||| target`, as fast_align reads it."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.records import Record, unreadable
from aligncombo.core.rows import Row
from aligncombo.formats.common import both_lines
from aligncombo.formats.files import Input
from aligncombo.formats.names import role_of


def detect(source: Input) -> bool:
    barred = sum("|||" in line for line in source.sample)
    return 2 * barred >= len(source.sample) and barred > sum("\t" in s for s in source.sample)


def read(source: Input, base: int) -> Iterator[Record]:
    for k, (number, line) in enumerate(source.filled()):
        where = source.at(number)
        left, bars, right = line.partition("|||")
        if not bars and k == 0 and len(source.sample) > 1:
            warn(f"{where}: taken as a title, not as a pair")
        elif k == 0 and {role_of(left), role_of(right)} == {"source", "target"}:
            warn(f"{where}: taken as a header, not as a pair")
        elif not bars:
            problem = f"no ||| in {excerpt(line)}; write it as 'She gave up. ||| She quit.'"
            yield unreadable(where, problem)
        elif "|||" in right or right.startswith("|"):
            problem = "a second ||| makes the line ambiguous; put such text in a TSV or JSON file"
            yield unreadable(where, problem)
        else:
            yield Record("", left.strip(" "), right.strip(" "), Row(where))


def write(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        source, target = both_lines(record)
        if "|||" in source or "|||" in target:
            raise AligncomboError(f"{record.place}: ||| has no escape here; use --format tsv")
        out.write(f"{source} ||| {target}\n")
