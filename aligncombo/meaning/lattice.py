"""The ways to walk from the start of both sentences to their end, keeping or editing words.

A point is a number of source and of target tokens that lie behind. A step joins two points.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from aligncombo.core.arrays import Ints, Mask
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Link

_SMALL_GAP = 30
"""In a gap of at most so many cells, every point is tried. In others, those on its rim."""
_SWALLOWED = 4
"""How many surely kept tokens a replacement may hold."""
_MOST_STEPS = 400_000


class Lattice(NamedTuple):
    """`steps` are pairs of indices into `points`, sorted so that each follows those before it."""

    points: Ints
    steps: Ints
    keeps: Mask
    """Which steps pass over one word that both sides have. The others are edits."""
    common: list[Link]
    """The words that a plain diff keeps."""
    in_order: list[Link]
    """The links that cross no other."""

    @property
    def boxes(self) -> Ints:
        starts, ends = self.points[self.steps[:, 0]], self.points[self.steps[:, 1]]
        return np.column_stack([starts[:, 0], ends[:, 0], starts[:, 1], ends[:, 1]])


def lattice_of(pair: Pair, result: Result) -> Lattice:
    source, target = pair.source.words, pair.target.words
    ids = {word: k for k, word in enumerate(dict.fromkeys(source + target))}
    common = _common([ids[word] for word in source], [ids[word] for word in target])
    identical = _in_order([(i, j) for i, j in result.links if source[i] == target[j]], pair)
    in_order = _in_order(result.links, pair)
    found = {
        point
        for chain in (common, identical, in_order)
        for gap in _gaps(chain, pair)
        for point in _points_in(gap)
    }
    for phrase in result.phrases:
        found.update(zip(phrase.source_span, phrase.target_span, strict=True))
    ordered = sorted(_slid(found, source, target), key=lambda point: (sum(point), point))
    points, index = np.array(ordered), {point: k for k, point in enumerate(ordered)}
    keeps = [
        (k, index[i + 1, j + 1])
        for (i, j), k in index.items()
        if i < len(source) and j < len(target) and source[i] == target[j]
    ]
    # The plain diff's own steps make sure that there is a way through.
    plain = [(index[s0, t0], index[s1, t1]) for s0, s1, t0, t1 in _gaps(common, pair)]
    sure = set(common).intersection(identical)
    listed = np.array(keeps + [step for step in plain if step[0] != step[1]], int).reshape(-1, 2)
    every = np.vstack([listed, _edit_steps(points, sure, pair)])
    _, first = np.unique(every[:, 0] * len(points) + every[:, 1], return_index=True)
    return Lattice(points, every[first], first < len(keeps), common, in_order)


def _common(source: Sequence[int], target: Sequence[int]) -> list[Link]:
    blocks = LCSseq.editops(source, target).as_matching_blocks()
    return [(block.a + k, block.b + k) for block in blocks for k in range(block.size)]


def _in_order(links: Sequence[Link], pair: Pair) -> list[Link]:
    """As many of the links as neither cross nor share a token."""
    partners, size = dict(links), len(pair.target)
    return _common([partners.get(i, size) for i in range(len(pair.source))], list(range(size)))


def _gaps(chain: list[Link], pair: Pair) -> Iterator[Box]:
    """What lies before, between and after the links, even if it is nothing."""
    for (i, j), (s1, t1) in pairwise([(-1, -1), *chain, (len(pair.source), len(pair.target))]):
        yield i + 1, s1, j + 1, t1


def _points_in(gap: Box) -> Iterator[Link]:
    s0, s1, t0, t1 = gap
    rows, columns = range(s0, s1 + 1), range(t0, t1 + 1)
    if len(rows) * len(columns) <= _SMALL_GAP:
        yield from product(rows, columns)
    else:
        yield from product(rows, (t0, t1))
        yield from product((s0, s1), columns)


def _slid(points: set[Link], source: Sequence[str], target: Sequence[str]) -> set[Link]:
    """With the points that equal words lead to, so that an edit can slide along a repetition."""
    found = set(points)
    for start in points:
        i, j = start
        while i < len(source) and j < len(target) and source[i] == target[j]:
            i, j = i + 1, j + 1
            if (i, j) in points:
                break
            found.add((i, j))
    return found


def _edit_steps(points: Ints, sure: set[Link], pair: Pair) -> Ints:
    """From each point to those after it; in a long text, only to the nearest."""
    reach = min(len(points), max(1, _MOST_STEPS // len(points)))
    starts = np.repeat(np.arange(len(points)), reach)
    ends = starts + np.tile(np.arange(1, reach + 1), len(points))
    steps = np.column_stack([starts, ends])[ends < len(points)]
    sizes = points[steps[:, 1]] - points[steps[:, 0]]
    swallowed = np.zeros(len(steps), int)
    for side, sentence in enumerate((pair.source, pair.target)):
        marks = np.bincount([link[side] + 1 for link in sure], minlength=len(sentence) + 1)
        behind = marks.cumsum()[points[:, side]]
        swallowed = np.maximum(swallowed, behind[steps[:, 1]] - behind[steps[:, 0]])
    shorter, longer = sizes.min(1), sizes.max(1)
    replaces = (shorter > 0) & (swallowed <= _SWALLOWED) & (swallowed < longer)
    kept: Ints = steps[(shorter == 0) | replaces]
    return kept
