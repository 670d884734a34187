"""The order in which a diff is read."""

from bisect import bisect_left
from typing import NamedTuple

from aligncombo.documents.comparing import Comparison

_NONE = range(0)


class Places(NamedTuple):
    """Like a match, but one side may be empty."""

    source: range
    target: range
    score: float | None = None
    moved: bool = False


def reading_order(both: Comparison) -> list[Places]:
    """The new version's order. A removed sentence follows the last one before it that stayed."""
    stayed = [match for match in both.matches if not match.moved]
    starts = [match.source.start for match in stayed]
    ranked = [((match.target.start, 0), Places(*match)) for match in both.matches]
    ranked += [((place, 0), Places(_NONE, range(place, place + 1))) for place in both.added]
    for place in both.removed:
        before = bisect_left(starts, place)
        after = stayed[before - 1].target.start if before else -1
        ranked.append(((after, 1 + place), Places(range(place, place + 1), _NONE)))
    return [places for _, places in sorted(ranked, key=lambda item: item[0])]
