"""A sentence pair as it was read, with its links if it has any."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.spans import Box, Link

T = TypeVar("T")
Text = str | Sequence[str]
"""A raw sentence, or its tokens."""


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


@dataclass(frozen=True, slots=True)
class Record:
    """One input pair. `links` holds the sure and the possible links; `possible`, the latter.

    A row that could not be read has a `problem`, so that it can be skipped and keep its place.
    """

    id: str
    source: Text
    target: Text
    links: frozenset[Link] | None = None
    possible: frozenset[Link] = frozenset()
    where: str = ""
    group: str | None = None
    phrases: tuple[Box, ...] | None = None
    score: float | None = None
    verdicts: tuple[tuple[float | None, str], ...] = ()
    """For each of the `phrases`: its probability, and its aligners joined by `+`."""
    problem: str = ""
    label: str | None = None

    @property
    def place(self) -> str:
        return self.where or f"pair {self.id}"

    def swapped(self) -> "Record":
        """The record with its source and target exchanged."""
        return replace(
            self,
            source=self.target,
            target=self.source,
            links=None if self.links is None else frozenset((j, i) for i, j in self.links),
            possible=frozenset((j, i) for i, j in self.possible),
            phrases=self.phrases and tuple((c, d, a, b) for a, b, c, d in self.phrases),
        )

    def as_tokens(self) -> "Record":
        return replace(self, source=split_tokens(self.source), target=split_tokens(self.target))

    def sure_only(self) -> "Record":
        return replace(
            self, links=(self.links or frozenset()) - self.possible, possible=frozenset()
        )

    def checked(self, one_based_flag: str = "--one-based", swap_flag: str = "") -> "Record":
        """The record with its sentences as tokens, once every link is known to fit them."""
        if self.problem:
            raise AligncomboError(f"{self.place}: {self.problem}")
        source, target = split_tokens(self.source), split_tokens(self.target)
        links = self.links or frozenset()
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


def checksum(records: Sequence[Record]) -> dict[str, Any]:
    """What a model's manifest says of its training data."""
    content = json.dumps([(r.source, r.target, r.label or sorted(r.links or ())) for r in records])
    return {"pairs": len(records), "sha256": hashlib.sha256(content.encode()).hexdigest()}


def warn_if_seen(records: Sequence[Record], seen: frozenset[int]) -> None:
    if count := sum(fingerprint(record.source, record.target) in seen for record in records):
        warn(f"the model was trained on {count:,} of these pairs, so its score is too high")


def as_records(pairs: Iterable[Any]) -> Iterator[Record]:
    """Records from (source, target) or (source, target, links), numbered from 1."""
    for number, pair in enumerate(each_of(pairs, "pairs"), 1):
        if isinstance(pair, Record):
            yield _encodable(pair)
            continue
        try:
            source, target, *rest = [] if isinstance(pair, str | dict) else pair
            (given,) = rest or [None]
            links = None if given is None else frozenset((int(i), int(j)) for i, j in given)
            yield _encodable(Record(str(number), _as_text(source), _as_text(target), links))
        except (TypeError, ValueError):
            problem = f"expected two strings or two lists of tokens, found {pair!r:.100}"
            yield Record(str(number), "", "", problem=problem)


def each_of(items: Iterable[T], what: str) -> Iterator[T]:
    """An iterator over what a caller gave as a list."""
    try:
        return iter(items)
    except TypeError:
        raise AligncomboError(f"expected a list of {what}, found {items!r:.100}") from None


def _encodable(record: Record) -> Record:
    """The record; or, if its text is no valid Unicode, an empty one with that problem."""
    for side, text in (("source", record.source), ("target", record.target)):
        try:
            (text if isinstance(text, str) else "".join(text)).encode()
        except UnicodeEncodeError as error:
            problem = (
                f"the {side} holds the lone surrogate U+{ord(error.object[error.start]):04X}, "
                "which is half a character; decode the text again from its source, or remove it"
            )
            return replace(record, source="", target="", problem=problem)
    return record


def _as_text(text: Any) -> Text:
    if isinstance(text, str):
        return str(text)
    tokens = tuple(text)
    if not all(isinstance(token, str) for token in tokens):
        raise TypeError
    return tuple(map(str, tokens))
