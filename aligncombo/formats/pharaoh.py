"""Pharaoh links: `0-0 1?2`, a line a pair, perhaps after an id and a tab."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO

from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.formats.common import format_links, looks_like_links, parse_links
from aligncombo.formats.files import Input


def detect(source: Input) -> bool:
    rows = [line.split("\t") for line in source.sample]
    fitting = [
        r for r in rows if len(r) < 3 and looks_like_links(r[-1]) and " " not in "".join(r[:-1])
    ]
    return 2 * len(fitting) > len(rows) and any(row[-1].strip() for row in fitting)


def read(source: Input, sentences: Sequence[Record], base: int) -> Iterator[Record]:
    rows = [(number, *line.rpartition("\t")[::2]) for number, line in source]
    while len(rows) > len(sentences) and not "".join(rows[-1][1:]).strip():
        rows.pop()
    if len(rows) != len(sentences):
        first = min(len(rows), len(sentences)) + 1
        raise AligncomboError(
            f"{source.name} has {len(rows):,} lines of links for {len(sentences):,} pairs, so "
            f"pair {first:,} has no match; give each pair a line, empty if it has no links"
        )
    by_id = {name: (number, name, text) for number, name, text in rows}
    if len(by_id) == len(rows) and by_id.keys() == {record.id for record in sentences}:
        rows = [by_id[record.id] for record in sentences]
    for record, (number, name, text) in zip(sentences, rows, strict=True):
        where = source.at(number)
        if name.strip() and looks_like_links(name) and (" " in name or not text.strip()):
            name, text = "", f"{name} {text}"  # a stray tab, and no id
        row, links = replace(record.row, origin=where), parse_links(text, where, base)
        yield replace(record, id=name or record.id, row=row, alignment=links)


def write(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        out.write(format_links(record.links, record.possible) + "\n")
