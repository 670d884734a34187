"""Chooses a place for each of a sentence's marks, so that they nest as they did in the source."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aligncombo.core.spans import Chars
from aligncombo.projection.scoring import Options, regrouped

Widening = Callable[[Chars], Chars]


class Mark(NamedTuple):
    """`chars` are in the source. A point takes no room in the target."""

    chars: Chars
    options: Options
    is_point: bool = False


class Place(NamedTuple):
    chars: Chars
    probability: float


def contains(outer: Chars, inner: Chars) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def are_apart(a: Chars, b: Chars) -> bool:
    return a[1] <= b[0] or b[1] <= a[0]


def place(marks: Sequence[Mark], widened: Widening = lambda chars: chars) -> list[Place | None]:
    """The surest span goes first, and each takes its best place among those left.

    Points go last. `widened` gives the range that the target allows in the place of a chosen one.
    """

    def turn(k: int) -> tuple[bool, float]:
        own = marks[k]
        return own.is_point, own.chars[0] if own.is_point else -max(own.options.values())

    places: list[Place | None] = [None] * len(marks)
    taken: list[tuple[Chars, Chars]] = []
    for k in sorted(range(len(marks)), key=turn):
        if found := _best(marks[k], taken, widened):
            places[k] = found
            taken.append((marks[k].chars, found.chars))
    return places


def _best(mark: Mark, taken: Sequence[tuple[Chars, Chars]], widened: Widening) -> Place | None:
    """`taken` has the source's range and the target's for each mark that has its place."""
    within = [edge for source, target in taken if contains(mark.chars, source) for edge in target]
    options = regrouped(mark.options, lambda own: widened((min(*own, *within), max(*own, *within))))
    for chars in sorted(options, key=options.__getitem__, reverse=True):
        if chars is None:
            break
        if all(_agree(mark.chars, chars, *other) for other in taken):
            return Place(chars, options[chars])
    return None


def _agree(source: Chars, target: Chars, other_source: Chars, other_target: Chars) -> bool:
    if contains(other_source, source):
        return contains(other_target, target)
    return not are_apart(source, other_source) or are_apart(target, other_target)
