"""A sentence pair as it was read, with its links if it has any."""

import hashlib
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from aligncombo.core.alignments import NO_LINKS, Alignment
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.rows import Header, Row
from aligncombo.core.spans import Link

Text = str | Sequence[str]
"""A raw sentence, or its tokens."""


class Spaced(str):
    """A sentence that is tokenised already, so that only spaces split it."""

    __slots__ = ()


def as_line(text: Text) -> str:
    return text if isinstance(text, str) else " ".join(text)


def split_tokens(text: Text) -> tuple[str, ...]:
    """The tokens of tokenised text: only ASCII spaces split, and a run of them counts once."""
    return tuple(filter(None, text.split(" ")) if isinstance(text, str) else text)


def sentence_key(text: Text) -> str:
    """What is left of a sentence without case, spaces and punctuation, to find its copies."""
    # Korean's fillers are the only invisible characters that count as letters.
    return re.sub(r"[\W_\u115f\u1160\u3164\uffa0]+", "", "".join(text).lower())


def fingerprint(source: Text, target: Text) -> int:
    """A number by which a model knows a pair that it was trained on, either way round."""
    return zlib.crc32("\t".join(sorted(map(sentence_key, (source, target)))).encode())


@dataclass(slots=True)
class Record:
    """One input pair. Pairs of one `group` are wordings of the same sentence."""

    id: str
    source: Text
    target: Text
    row: Row = field(default_factory=Row)
    alignment: Alignment | None = None
    group: str | None = None
    label: str | None = None
    languages: str | None = None
    """Those of a result that is a translation. A file's row has them in its columns."""

    @property
    def place(self) -> str:
        return self.row.origin or f"pair {self.id}"

    @property
    def links(self) -> frozenset[Link]:
        return (self.alignment or NO_LINKS).links

    @property
    def possible(self) -> frozenset[Link]:
        return (self.alignment or NO_LINKS).possible

    def as_row(self) -> Row:
        """The row for its result. Where the format has no columns, the pair stands in for them."""
        if self.row.columns:
            return self.row
        texts = {"source": self.source, "target": self.target}
        return Row(self.place, {"id": self.id} | {k: as_line(text) for k, text in texts.items()})

    def swapped(self) -> "Record":
        """The record with its source and target exchanged."""
        alignment = self.alignment and self.alignment.swapped()
        roles = self.row.header.roles
        columns = dict(self.row.columns)
        if columns and "target" in roles:
            columns[roles["source"]] = self.row.cell("target")
            columns[roles["target"]] = self.row.cell("source")
        row = replace(self.row, columns=columns)
        return replace(self, source=self.target, target=self.source, row=row, alignment=alignment)

    def spaced(self) -> "Record":
        """The record with its strings marked as tokenised."""
        sides = [Spaced(t) if isinstance(t, str) else t for t in (self.source, self.target)]
        return replace(self, source=sides[0], target=sides[1])

    def sure_only(self) -> "Record":
        return replace(self, alignment=Alignment(self.links - self.possible))

    def checked(self, one_based_flag: str = "--one-based", swap_flag: str = "") -> "Record":
        """The record with its sentences as tokens, once every link is known to fit them."""
        if self.row.problem:
            raise AligncomboError(f"{self.place}: {self.row.problem}")
        source, target = split_tokens(self.source), split_tokens(self.target)
        links = self.links
        n, m = len(source), len(target)
        outside = [(i, j) for i, j in links if not (0 <= i < n and 0 <= j < m)]
        if not outside:
            return replace(self, source=source, target=target)
        i, j = min(outside)
        side, index, size = ("source", i, n) if not 0 <= i < n else ("target", j, m)
        fixes = []
        if all(0 < i <= n and 0 < j <= m for i, j in links):
            fixes.append(f"if the file counts from 1, pass {one_based_flag}")
        if all(0 <= j < n and 0 <= i < m for i, j in links):
            fixes.append(
                "the links would fit with source and target exchanged"
                + (f": to turn them round, pass {swap_flag}" if swap_flag else "")
            )
        if index < 0:
            fixes = [f"the file counts from 0, so leave out {one_based_flag}"]
        raise AligncomboError(
            f"{self.place}: link {i}-{j}: index {index} is out of range, as the {side} has "
            f"{size} tokens; " + ("; or ".join(fixes) or "check that only spaces split the tokens")
        )


def unreadable(origin: str, problem: str, columns: Mapping[str, Any] | None = None) -> Record:
    return Record("", "", "", Row(origin, columns or {}, Header(), problem))


def checksum(records: Sequence[Record]) -> dict[str, Any]:
    """What a model's manifest says of its training data."""
    content = json.dumps([(r.source, r.target, r.label or sorted(r.links)) for r in records])
    return {"pairs": len(records), "sha256": hashlib.sha256(content.encode()).hexdigest()}


def warn_if_seen(records: Sequence[Record], seen: frozenset[int]) -> None:
    if count := sum(fingerprint(record.source, record.target) in seen for record in records):
        warn(f"the model was trained on {count:,} of these pairs, so its score is too high")
