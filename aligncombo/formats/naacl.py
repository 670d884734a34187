"""NAACL 2003 links: `sentence source target [S|P] [confidence]`, 1-based, a line a link."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TextIO

from aligncombo.core.alignments import Alignment
from aligncombo.core.errors import excerpt
from aligncombo.core.records import Record, unreadable
from aligncombo.core.spans import Link
from aligncombo.formats.files import Input

_LINE = re.compile(r"\s*(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?:\s+([SP]))?(?:\s+[\d.e-]+)?\s*", re.I)
_TAGGED = re.compile(r"<s +snum=\"?(\d{1,9})\"? *>(.*)</s>\s*")


def untagged(record: Record) -> Record:
    """The task wraps each sentence in `<s snum=0001> ... </s>`, which its links don't count."""
    if not (isinstance(record.source, str) and record.source.startswith("<s ")):
        return record
    source, target = (_TAGGED.fullmatch(str(text)) for text in (record.source, record.target))
    if not source or not target:
        return record
    if int(source[1]) != int(target[1]):
        return unreadable(
            record.row.origin, f"the sentences have the numbers {source[1]} and {target[1]}"
        )
    return replace(
        record, id=str(int(source[1])), source=source[2].strip(" "), target=target[2].strip(" ")
    )


def detect(source: Input) -> bool:
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in source.sample) > len(source.sample)


def read(source: Input, sentences: Sequence[Record], base: int) -> Iterator[Record]:
    found: list[tuple[set[Link], set[Link]]] = [(set(), set()) for _ in sentences]
    by_place = dict(enumerate(found, 1))
    by_id = {int(r.id): own for r, own in zip(sentences, found, strict=True) if r.id.isdecimal()}
    lines = []
    for number, line in source.filled():
        if not (match := _LINE.fullmatch(line)):
            raise source.error(number, f"{excerpt(line)} is not a link such as '1 2 3 S'")
        lines.append((number, match))
    # The task's own files number their sentences, and not always from 1.
    named = {int(match[1]) for _, match in lines}
    by_ids = len(by_id) == len(found) and by_id.keys() >= named and not by_place.keys() >= named
    for number, match in lines:
        pair, i, j = map(int, match.groups()[:3])
        if (own := (by_id if by_ids else by_place).get(pair)) is None:
            raise source.error(number, f"no sentence {pair}: they run from 1 to {len(found):,}")
        if i and j:  # position 0 is the null word
            own[match[4] in ("P", "p")].add((i - 1, j - 1))
    for k, (record, (sure, possible)) in enumerate(zip(sentences, found, strict=True), 1):
        links, where = frozenset(sure | possible), f"{source.name}, sentence {k}"
        yield replace(
            record, row=replace(record.row, origin=where), alignment=Alignment(links, links - sure)
        )


def write(records: Iterable[Record], out: TextIO) -> None:
    for number, record in enumerate(records, 1):
        for i, j in sorted(record.links):
            out.write(f"{number:04} {i + 1} {j + 1} {'P' if (i, j) in record.possible else 'S'}\n")
