"""NAACL 2003 links: `sentence source target [S|P] [confidence]`, 1-based, a line a link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO

from aligncombo.core.errors import excerpt
from aligncombo.core.records import Record
from aligncombo.core.spans import Link
from aligncombo.formats.files import Input

_LINE = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?:\s+([SP]))?(?:\s+[\d.e-]+)?\s*", re.I)


def detect(source: Input) -> bool:
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in source.sample) > len(source.sample)


def read(source: Input, sentences: Sequence[Record], base: int) -> Iterator[Record]:
    found: list[tuple[set[Link], set[Link]]] = [(set(), set()) for _ in sentences]
    for number, line in source.filled():
        if not (match := _LINE.fullmatch(line)):
            raise source.error(number, f"{excerpt(line)} is not a link such as '1 2 3 S'")
        pair, i, j = map(int, match.groups()[:3])
        if not 1 <= pair <= len(found):
            raise source.error(number, f"no sentence {pair}: they run from 1 to {len(found):,}")
        if i and j:  # position 0 is the null word
            found[pair - 1][match[4] in ("P", "p")].add((i - 1, j - 1))
    for k, (record, (sure, possible)) in enumerate(zip(sentences, found, strict=True), 1):
        links, where = frozenset(sure | possible), f"{source.name}, sentence {k}"
        yield replace(record, links=links, possible=links - sure, where=where)


def write(records: Iterable[Record], out: TextIO) -> None:
    for number, record in enumerate(records, 1):
        for i, j in sorted(record.links or ()):
            out.write(f"{number:04} {i + 1} {j + 1} {'P' if (i, j) in record.possible else 'S'}\n")
