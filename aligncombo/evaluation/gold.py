"""Reads gold, and reads a system's output only if it is for the same sentences."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from aligncombo.core.errors import AligncomboError, excerpt, warn
from aligncombo.core.records import Record, split_tokens
from aligncombo.evaluation.datasets import locate
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.formats.objects import as_records, each_of
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.tokens import normal_form
from aligncombo.storage.files import PathLike

Gold = PathLike | Iterable[Any]
"""A file, the name of a public set, or a list of those or of (source, target, links)."""


def gold_items(gold: Gold) -> list[Any]:
    return (
        [gold]
        if isinstance(gold, str | os.PathLike)
        else list(each_of(frame_rows(gold) if is_frame(gold) else gold, "pairs"))
    )


def gold_records(gold: Gold, how: Reading | None = None) -> list[Record]:
    items = gold_items(gold)
    if all(isinstance(item, str | os.PathLike) for item in items):
        found = read_records([locate(path) for path in items], how or Reading())
    else:
        found = as_records(items)
    records = []
    for record in found:
        records.append(record.checked())
        if record.alignment is None:
            raise AligncomboError(
                f"{record.place}: gold needs links, and this pair has only sentences; add a "
                "column `links`, as in 0-0 1-2, or give a file of links and --sentences"
            )
    if not records:
        raise AligncomboError("the gold has no pairs")
    links = [link for record in records for link in record.links]
    if len(links) >= 50 and min(map(min, links)) > 0:
        warn(f"{records[0].place}: no link has the index 0; if they count from 1, pass --one-based")
    return records


def system_records(
    path: PathLike, gold: Sequence[Record], how: Reading, swap: bool
) -> list[Record]:
    sentences = [record.swapped() for record in gold] if swap else gold
    found = read_records([path], replace(how, sentences=sentences))
    return matched((record.swapped() if swap else record for record in found), gold, str(path))


def matched(system: Iterable[Record], gold: Sequence[Record], name: str) -> list[Record]:
    """The system's records, or an error that names the first difference from the gold."""
    records = []
    for number, (theirs, ours) in enumerate(zip_longest(system, gold), 1):
        if theirs is None:
            raise AligncomboError(
                f"{name} ends after {number - 1:,} pairs, and the gold has {len(gold):,}: "
                f"it lacks pair {number:,} ({ours.place})"
            )
        if ours is None:
            raise AligncomboError(f"{theirs.place}: the gold has only {len(gold):,} pairs")
        if not theirs.row.problem and _words(theirs) != _words(ours):
            raise AligncomboError(f"{theirs.place}: {_difference(theirs, ours)}")
        records.append(theirs.checked("--system-one-based", "--swap-system"))
        if theirs.alignment is None:
            raise AligncomboError(
                f"{theirs.place}: a system's output needs links, and this has none"
            )
    _warn_if_exchanged(records, gold, name)
    return records


def _words(record: Record) -> list[list[str]]:
    return [list(map(normal_form, split_tokens(text))) for text in (record.source, record.target)]


def _difference(theirs: Record, ours: Record) -> str:
    if _words(theirs) == _words(ours)[::-1]:
        return "source and target are exchanged; to turn them round, pass --swap-system"
    side = int(_words(theirs)[0] == _words(ours)[0])
    a, b = _words(theirs)[side], _words(ours)[side]
    at = next(k for k, (x, y) in enumerate(zip_longest(a, b)) if x != y)
    return (
        f"the {('source', 'target')[side]} differs from the gold's ({ours.place}) at token {at}: "
        f"{excerpt(' '.join(a[at:]))} against {excerpt(' '.join(b[at:]))}; "
        "align the gold's own sentences, in its order and with its tokens"
    )


def _warn_if_exchanged(system: Sequence[Record], gold: Sequence[Record], name: str) -> None:
    straight = turned = 0
    for theirs, ours in zip(system, gold, strict=True):
        off_diagonal = {(i, j) for i, j in ours.links if i != j}
        straight += len(off_diagonal.intersection(theirs.links))
        turned += len(off_diagonal.intersection(theirs.swapped().links))
    if turned > 2 * straight + 2:
        warn(f"{name} fits the gold far better with source and target exchanged; try --swap-system")
