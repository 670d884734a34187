"""GIZA++ A3: a header, the target, then each source word with its 1-based target positions."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from aligncombo.core.alignments import Alignment
from aligncombo.core.errors import excerpt
from aligncombo.core.records import Record, split_tokens
from aligncombo.core.rows import Row
from aligncombo.formats.common import both_lines
from aligncombo.formats.files import Input

_HEADER = re.compile(r"# Sentence pair \((\d{1,9})\)")
_ENTRY = re.compile(r" *([^ ]+) +\(\{((?: +[0-9]{1,9})*) +\}\)")


def detect(source: Input) -> bool:
    return bool(_HEADER.match(source.sample[0]))


def read_parts(sources: Sequence[Input]) -> Iterator[Record]:
    """The pairs of one file, or of several part files in the order of their numbers."""
    return heapq.merge(*map(_read, sources), key=lambda record: int(record.id))


def _read(source: Input) -> Iterator[Record]:
    lines = iter(source)
    for number, line in lines:
        if not line.strip():
            continue
        if not (header := _HEADER.match(line)):
            raise source.error(number, f"expected '# Sentence pair (N)', found {excerpt(line)}")
        target, words = next(lines, (0, ""))[1], next(lines, (0, ""))[1].rstrip(" ")
        entries, at = [], 0
        while match := _ENTRY.match(words, at):
            entries.append(match.groups())
            at = match.end()
        if at < len(words) or not entries or entries[0][0] != "NULL":
            raise source.error(
                number + 2, f"expected 'NULL ({{ }}) word ({{ 1 }})', found {excerpt(words[at:])}"
            )
        tokens = tuple(word for word, _ in entries[1:])
        links = {(i, int(j) - 1) for i, (_, to) in enumerate(entries[1:]) for j in to.split()}
        row = Row(source.at(number))
        yield Record(header[1], tokens, split_tokens(target), row, Alignment(frozenset(links)))


def write(records: Iterable[Record], out: TextIO) -> None:
    for number, record in enumerate(records, 1):
        source, target = map(split_tokens, both_lines(record))
        places: list[list[int]] = [[] for _ in source]
        for i, j in sorted(record.links):
            places[i].append(j + 1)
        null = sorted(set(range(1, len(target) + 1)).difference(*places))
        entries = zip(("NULL", *source), (null, *places), strict=True)
        out.write(
            f"# Sentence pair ({number}) source length {len(source)} "
            f"target length {len(target)} alignment score : 1\n{' '.join(target)}\n"
            + " ".join(" ".join([word, "({", *map(str, to), "})"]) for word, to in entries)
            + "\n"
        )
