"""Reads each member's links, and holds them to the pairs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from numbers import Real
from typing import Any

from aligncombo.combining.ballots import Opinion
from aligncombo.core.errors import AligncomboError, excerpt, unknown
from aligncombo.core.records import Record, split_tokens
from aligncombo.core.results import Result, as_record
from aligncombo.core.rows import Row
from aligncombo.formats.common import parse_links
from aligncombo.formats.files import name_of
from aligncombo.formats.objects import each_of
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.tokens import normal_form
from aligncombo.storage.files import PathLike

Links = PathLike | Iterable[Any]
"""A file; or, for each pair, `"0-0 1-2"`, `[(0, 0), (1, 2)]`, `{(0, 0): 0.9}` or a `Result`."""


@dataclass(frozen=True)
class Member:
    name: str
    links: Links
    one_based: bool = False
    swap: bool = False

    def opinions(self, pairs: Sequence[Record], encoding: str | None) -> Iterator[Opinion]:
        """One for each pair, read as it is needed."""
        sentences = [pair.swapped() for pair in pairs] if self.swap else pairs
        if isinstance(self.links, str | os.PathLike):
            how = Reading(encoding=encoding, one_based=self.one_based, sentences=sentences)
            found = read_records([self.links], how)
        else:
            found = self._given(list(each_of(self.links, "links")), sentences)
        for number, (theirs, ours) in enumerate(zip_longest(found, pairs)):
            if theirs is None:
                raise self._miscounted(number, len(pairs))
            if ours is None:
                raise self._miscounted(number + 1 + sum(1 for _ in found), len(pairs))
            yield Opinion(()) if ours.row.problem else self._fitted(theirs, ours)

    def _given(self, items: list[Any], sentences: Sequence[Record]) -> Iterator[Record]:
        if len(items) != len(sentences):
            raise self._miscounted(len(items), len(sentences))
        for number, (item, pair) in enumerate(zip(items, sentences, strict=True), 1):
            row = Row(f"{self.name}, pair {number}")
            if isinstance(item, Result):
                yield replace(as_record(item), row=row)
                continue
            try:
                text = item if isinstance(item, str) else " ".join(f"{i}-{j}" for i, j in item)
            except (TypeError, ValueError):
                raise AligncomboError(
                    f'{row.origin}: links must be like [(0, 0), (1, 2)] or "0-0 1-2", '
                    f"not {item!r:.60}"
                ) from None
            alignment = parse_links(text, row.origin, base := int(self.one_based))
            if isinstance(item, Mapping):
                if not all(isinstance(p, Real) and 0 <= float(p) <= 1 for p in item.values()):
                    raise AligncomboError(f"{row.origin}: a link's score must be from 0 to 1")
                alignment.probabilities = {(i - base, j - base): p for (i, j), p in item.items()}
            yield replace(pair, row=row, alignment=alignment)

    def _fitted(self, theirs: Record, ours: Record) -> Opinion:
        if self.swap:
            theirs = theirs.swapped()
        if not theirs.row.problem and (theirs.source, theirs.target) != (ours.source, ours.target):
            theirs = _turned_like(theirs, ours)
        theirs.checked(f"--one-based-file {self.name}", f"--swap-file {self.name}")
        if theirs.alignment is None:
            raise AligncomboError(
                f"{theirs.place}: this has sentences and no links; give one file of pairs, "
                "and then the files of links"
            )
        return Opinion(theirs.links, theirs.alignment.probabilities)

    def _miscounted(self, count: int, wanted: int) -> AligncomboError:
        return AligncomboError(
            f"{self.name} has links for {count:,} pairs, and there are {wanted:,}; "
            "give links for the same pairs, in the same order"
        )


def members_of(
    given: Mapping[str, Links] | Iterable[Links],
    one_based: Iterable[PathLike],
    swap: Iterable[PathLike],
) -> list[Member]:
    """`one_based` and `swap` name members. Without a name, one goes by its file or its number."""
    if isinstance(given, Mapping):
        named = [(str(name), links) for name, links in given.items()]
    else:
        named = [
            (name_of(own) if isinstance(own, str | os.PathLike) else f"member {number}", own)
            for number, own in enumerate(_listed(given), 1)
        ]
    names = [name for name, _ in named]
    counting, turned = ([name_of(own) for own in _listed(mark)] for mark in (one_based, swap))
    for name in [*counting, *turned]:
        if name not in names:
            raise unknown("file of links", name, names)
    return [Member(name, links, name in counting, name in turned) for name, links in named]


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(each_of(given, "members"))


def _turned_like(theirs: Record, ours: Record) -> Record:
    """A file with its own sentences shows which way round it is, as GIZA++'s reverse run does."""
    found, wanted = (
        [list(map(normal_form, split_tokens(text))) for text in (record.source, record.target)]
        for record in (theirs, ours)
    )
    if found == wanted:
        return theirs
    if found[::-1] == wanted:
        return theirs.swapped()
    side = int(found[0] == wanted[0])
    a, b = found[side], wanted[side]
    at = next(k for k, (x, y) in enumerate(zip_longest(a, b)) if x != y)
    raise AligncomboError(
        f"{theirs.place}: the {('source', 'target')[side]} differs from that of {ours.place} at "
        f"token {at}: {excerpt(' '.join(a[at:]))} against {excerpt(' '.join(b[at:]))}; "
        "give links for the same pairs and tokens, in the same order"
    )
