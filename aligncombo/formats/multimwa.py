"""MultiMWA TSV, unquoted: id, sentence, N/A, sentence, N/A, 1, 1, sure links, possible links."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from aligncombo.core.records import Record, split_tokens, unreadable
from aligncombo.core.rows import Row
from aligncombo.formats.common import both_lines, parse_two_fields, plain_id, sure_and_possible
from aligncombo.formats.files import Input


def detect(source: Input) -> bool:
    cells = source.sample[0].split("\t")
    return len(cells) >= 7 and cells[2] == cells[4] == "N/A"


def read(source: Input, base: int) -> Iterator[Record]:
    for number, line in source.filled():
        cells, where = line.split("\t"), source.at(number)
        if len(cells) < 8:
            problem = f"a MultiMWA row has 9 cells split by tabs, and this has {len(cells)}"
            yield unreadable(where, problem)
            continue
        sure, possible = [*cells[7:], "", ""][:2]
        links = parse_two_fields(sure, possible, where, base)
        yield Record(cells[0], split_tokens(cells[1]), split_tokens(cells[3]), Row(where), links)


def write(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        source, target = both_lines(record)
        cells = plain_id(record), source, "N/A", target, "N/A", "1", "1", *sure_and_possible(record)
        out.write("\t".join(cells) + "\n")
