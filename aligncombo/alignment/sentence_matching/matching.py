"""Which sentences of two documents go together."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.alignment.sentence_matching.boxes import Grid
from aligncombo.alignment.sentence_matching.copies import find_copies
from aligncombo.alignment.sentence_matching.judging import shipped_judge
from aligncombo.alignment.sentence_matching.windows import LONG, Encode, Window, windows
from aligncombo.core.arrays import Floats, Ints

THRESHOLD = 0.35
"""F1 is highest where the least probability is half of F1 itself."""
_SURE = 0.95
"""In a long document, two sentences that score this by their spelling need no encoder."""


class Match(NamedTuple):
    """The numbers of the sentences on each side. One that `moved` is out of the others' order."""

    source: range
    target: range
    score: float
    moved: bool = False


def match_sentences(
    source: Sequence[str],
    target: Sequence[str],
    encode: Encode | None = None,
    threshold: float = THRESHOLD,
    translations: bool = False,
) -> list[Match]:
    """In the source's order. No sentence is in two matches. Without `encode`, by spelling."""
    copies = find_copies(source, target)
    if translations:
        return select(
            copies, _candidates(source, target, copies, encode, "translations"), threshold
        )
    sure: list[Match] = []
    if encode and len(target) > LONG:
        by_spelling = select(copies, _candidates(source, target, copies, None, "fast"), _SURE)
        sure = [match for match in by_spelling if len(match.source) == len(match.target) == 1]
    settled = copies | {match.source.start: match.target.start for match in sure}
    reworded = [match for match in sure if match.source.start not in copies]
    others = _candidates(source, target, settled, encode, "best" if encode else "fast")
    return select(copies, [*reworded, *others], threshold)


def _candidates(
    source: Sequence[str],
    target: Sequence[str],
    settled: dict[int, int],
    encode: Encode | None,
    judge_name: str,
) -> Iterator[Match]:
    judge = shipped_judge(judge_name)
    for window in windows(source, target, settled, encode):
        grid = Grid(window)
        if len(boxes := grid.boxes()):
            yield from placed(window, *judge(grid, boxes, grid.features(boxes)))


def placed(window: Window, boxes: Ints, scores: Floats) -> Iterator[Match]:
    """The window's own boxes, numbered as in the documents."""
    rows, columns = window.source.places.tolist(), window.target.places.tolist()
    for (s0, s1, t0, t1), score in zip(boxes.tolist(), scores.tolist(), strict=True):
        if rows[s0] in window.own:
            source, target = (
                range(rows[s0], rows[s1 - 1] + 1),
                range(columns[t0], columns[t1 - 1] + 1),
            )
            yield Match(source, target, round(score, 4))


def select(copies: dict[int, int], candidates: Iterable[Match], threshold: float) -> list[Match]:
    """The copies, and then the likeliest candidates whose sentences are still free."""
    matches = [Match(range(i, i + 1), range(j, j + 1), 1.0) for i, j in copies.items()]
    ours: set[int] = set()
    theirs: set[int] = set()
    for match in sorted(candidates, key=lambda match: -match.score):
        is_free = ours.isdisjoint(match.source) and theirs.isdisjoint(match.target)
        if is_free and match.score >= threshold:
            matches.append(match)
            ours.update(match.source)
            theirs.update(match.target)
    matches.sort(key=lambda match: match.source.start)
    in_order = _longest_rise([match.target.start for match in matches])
    return [match._replace(moved=k not in in_order) for k, match in enumerate(matches)]


def _longest_rise(values: Sequence[int]) -> set[int]:
    """The places of a longest increasing subsequence."""
    tails: list[int] = []
    previous = []
    for place, value in enumerate(values):
        length = bisect_left(tails, value, key=values.__getitem__)
        previous.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [place]
    found = set()
    place = tails[-1] if tails else -1
    while place >= 0:
        found.add(place)
        place = previous[place]
    return found
