"""Records from whatever a Python caller gives: files, gold names, a frame or a list."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from aligncombo.core.records import Record
from aligncombo.core.results import DETAIL_KEYS, Result, as_record
from aligncombo.evaluation.datasets import locate
from aligncombo.evaluation.gold import Gold, gold_records
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.formats.objects import as_records, each_of
from aligncombo.formats.reading import Reading, read_records
from aligncombo.storage.files import PathLike


def paths_or_items(given: Gold) -> tuple[list[PathLike], Iterator[Any]]:
    """One of the two is empty."""
    if isinstance(given, str | os.PathLike):
        return [given], iter(())
    items = each_of(frame_rows(given) if is_frame(given) else given, "pairs")
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | os.PathLike):
        paths: list[Any] = [*first, *items]
        if all(isinstance(path, str | os.PathLike) for path in paths):
            return paths, iter(())
        return [], iter(paths)
    return [], chain(first, items)


def given_records(given: Gold, tokenized: bool = False) -> Iterator[Record]:
    paths, items = paths_or_items(given)
    if paths:
        return read_records([locate(path) for path in paths], Reading(tokenized=tokenized))
    return as_records(map(_as_pair, items), tokenized)


def _as_pair(item: Any) -> Any:
    if isinstance(item, Result):
        return replace(as_record(item), row=replace(item.row, problem=""))
    if (
        isinstance(item, dict)
        and "phrases" in item
        and not isinstance(item.get("source"), list | tuple)
    ):
        # A row of `align_frame` holds the raw sentences, and not the tokens that its links count.
        ours = "links", "phrases", *DETAIL_KEYS
        return {key: value for key, value in item.items() if key not in ours}
    return item


def given_gold(given: Gold) -> list[Record]:
    """A list of records has been checked already."""
    if isinstance(given, list) and given and isinstance(given[0], Record):
        return given
    return gold_records(given_records(given))
