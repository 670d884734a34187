"""TSV and CSV: a pair a row, with an id and links if there are any."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, compress
from typing import TextIO

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.records import Record, split_tokens
from aligncombo.formats.common import both_lines, format_links, parse_two_fields
from aligncombo.formats.delimited import as_cell, body_rows
from aligncombo.formats.files import Input
from aligncombo.formats.layout import Layout

_OPTIONAL = ("possible", "label")


def fields(source: Input, layout: Layout) -> Iterator[tuple[int, dict[str, str], str]]:
    """For each row: its line, its cells by role, and what is wrong with it, if anything."""
    for number in layout.titles:
        warn(f"{source.at(number)}: taken as a title, not as a pair")
    needed = 1 + max(k for role, k in layout.roles.items() if role not in _OPTIONAL)
    for number, cells in body_rows(source, layout.separator, layout.skip, layout.header):
        if len(cells) < needed or any(map(str.strip, cells[layout.width :])):
            row = excerpt(layout.separator.join(cells))
            fix = "add the missing cell" if len(cells) < needed else "quote a cell that holds one"
            wanted = f"expected {max(needed, layout.width)} cells split by {layout.separator!r}"
            yield number, {}, f"{wanted}, found {len(cells)} in {row}; {fix}"
        else:
            cells += [""] * layout.width
            yield number, {role: cells[k].strip(" ") for role, k in layout.roles.items()}, ""


def read(source: Input, layout: Layout, base: int) -> Iterator[Record]:
    for number, row, problem in fields(source, layout):
        where, name = source.at(number), row.get("id", "")
        if problem:
            yield Record("", "", "", where=where, problem=problem)
        elif "links" in row:
            links = parse_two_fields(row["links"], row.get("possible", ""), where, base)
            tokens = split_tokens(row["source"]), split_tokens(row["target"])
            yield Record(name, *tokens, *links, where, label=row.get("label"))
        else:
            yield Record(name, row["source"], row["target"], where=where, label=row.get("label"))


def write(records: Iterable[Record], out: TextIO, separator: str) -> None:
    records = iter(records)
    if (first := next(records, None)) is None:
        return
    present = [True, True, True, first.links is not None, first.label is not None]
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(compress(["id", "source", "target", "links", "label"], present))
    for record in chain([first], records):
        if (record.links is None) == present[3] or (record.label is not None and not present[4]):
            raise AligncomboError(
                f"{record.place}: only some pairs have links or a label; use --format jsonl"
            )
        links = format_links(record.links or (), record.possible)
        cells = [record.id, *both_lines(record), links, record.label or ""]
        writer.writerow(map(as_cell, compress(cells, present)))
