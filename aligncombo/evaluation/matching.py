"""Finds the pairs that two lists share."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from aligncombo.core.records import Record
from aligncombo.language.invisible import visible


def tokens(record: Record) -> Hashable:
    return tuple(record.source), tuple(record.target)


def characters(record: Record) -> Hashable:
    """The same for a raw pair as for its tokens, however they were cut."""
    return tuple("".join(visible("".join(side)).split()) for side in (record.source, record.target))


def matches(
    first: Sequence[Record], second: Sequence[Record], text: Callable[[Record], Hashable] = tokens
) -> dict[int, int]:
    """For each pair of `first` that `second` has too, its place there.

    No pair is used twice. The copies of a repeated pair are matched by id, and then in order.
    """
    found: dict[int, int] = {}
    for key in (lambda record: (record.id, text(record)), text):
        taken, free = set(found.values()), defaultdict[Hashable, deque[int]](deque)
        for place, record in enumerate(second):
            if place not in taken:
                free[key(record)].append(place)
        for place, record in enumerate(first):
            if place not in found and (places := free[key(record)]):
                found[place] = places.popleft()
    return dict(sorted(found.items()))
