"""Keeps ids apart where batches that each count from 1 end up in one file of gold."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from aligncombo.core.records import Record

ID_MARK = "#"


def with_own_ids(records: Iterable[Record], taken: Iterable[str] = ()) -> list[Record]:
    """A pair whose id is taken gets another: `7#2` for the second with the id `7`."""
    used, copies, renamed = set(taken), defaultdict[str, int](lambda: 1), []
    for record in records:
        name = record.id
        while name in used:
            copies[record.id] += 1
            name = f"{record.id}{ID_MARK}{copies[record.id]}"
        used.add(name)
        renamed.append(replace(record, id=name))
    return renamed


def first_id(record: Record) -> str:
    """The id that the pair had in its own batch."""
    return record.id.split(ID_MARK)[0]
