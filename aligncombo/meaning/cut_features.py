"""What tells an edit that a person would mark from another box of tokens.

No feature names a word, and none tells the source from the target.
"""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cdist

from aligncombo.core.arrays import Floats32, Ints, Mask
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Link
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.meaning.lattice import Lattice

_EDGE, _CONTENT, _SMALL, _COMMA, _STOP, _OPENS, _CLOSES, _MARK = range(8)
_CLASSES = np.eye(8, dtype=np.float32)
_ALIKE = 0.85
_ROWS_AT_ONCE = 20_000


class _Grid:
    """Marks on source × target, which can be counted in any box at once."""

    def __init__(self, cells: Floats32) -> None:
        self.cells = np.pad(cells, 1)
        self._behind = self.cells.cumsum(0).cumsum(1)
        self.marked = cells.max(1), cells.max(0)
        """For each side, which of its tokens have a mark."""

    def inside(self, s0: Ints | int, s1: Ints | int, t0: Ints | int, t1: Ints | int) -> Floats32:
        behind = self._behind
        counts: Floats32 = behind[s1, t1] - behind[s0, t1] - behind[s1, t0] + behind[s0, t0]
        return counts

    def at(self, i: Ints, j: Ints) -> Floats32:
        """Nothing is marked just outside the sentences."""
        return self.cells[i + 1, j + 1]


def cut_features(pair: Pair, result: Result, lattice: Lattice, lang: str) -> Iterator[Floats32]:
    """A row for each step that is an edit, a block of rows at a time."""
    source, target = pair.source.words, pair.target.words
    likeness = cdist(source, target, scorer=JaroWinkler.similarity, dtype=np.float32)
    equal, linked = likeness == 1, _cells(result.links, pair)
    crossing = linked * _crossing(lattice.in_order, pair)
    grids = {
        "kept": _Grid(_cells(lattice.common, pair)),
        "same": _Grid(linked * equal),
        "reworded": _Grid(linked * ~equal),
        "moved": _Grid(crossing * equal),
        "crossing": _Grid(crossing * ~equal),
        "blocks": _Grid(_block_starts(linked * ~equal)),
        "equal": _Grid(equal.astype(np.float32)),
        "alike": _Grid(((likeness > _ALIKE) & ~equal).astype(np.float32)),
    }
    boxes = lattice.boxes[~lattice.keeps]
    for start in range(0, max(1, len(boxes)), _ROWS_AT_ONCE):
        yield _rows(boxes[start : start + _ROWS_AT_ONCE], grids, pair, result, lang)


def _rows(boxes: Ints, grids: dict[str, _Grid], pair: Pair, result: Result, lang: str) -> Floats32:
    """One-sided boxes and replacements fill different columns."""
    source, target = pair.source.words, pair.target.words
    s0, s1, t0, t1 = boxes.T
    first = _of_spans(source, s0, s1, _marks(grids, 0), lang)
    second = _of_spans(target, t0, t1, _marks(grids, 1), lang)
    replaces = (s1 > s0) & (t1 > t0)
    place = _of_place(boxes, grids, pair)
    alone = np.hstack([np.where((s1 > s0)[:, None], first, second)[~replaces], place[~replaces]])
    between = _of_both(boxes[replaces], grids, pair, result, lang)
    both = np.hstack([(first + second)[replaces] / 2, place[replaces], between])
    rows = np.zeros((len(boxes), alone.shape[1] + both.shape[1]), np.float32)
    rows[~replaces, : alone.shape[1]], rows[replaces, alone.shape[1] :] = alone, both
    return rows


def _cells(links: Sequence[Link], pair: Pair) -> Floats32:
    cells = np.zeros((len(pair.source), len(pair.target)), np.float32)
    cells[tuple(np.array(links, int).reshape(-1, 2).T)] = 1
    return cells


def _block_starts(cells: Floats32) -> Floats32:
    """The first cell of each block of links, so that a box with several can be told."""
    padded = np.pad(cells, ((1, 0), (1, 0)))
    starts: Floats32 = cells * (1 - padded[:-1, 1:]) * (1 - padded[1:, :-1])
    return starts


def _crossing(in_order: list[Link], pair: Pair) -> Mask:
    """The cells where a link would cross one of those in order."""
    grid, n, m = _Grid(_cells(in_order, pair)), len(pair.source), len(pair.target)
    i, j = np.arange(n)[:, None], np.arange(m)
    return grid.inside(0, i, j + 1, m) + grid.inside(i + 1, n, 0, j) > 0


def _marks(grids: dict[str, _Grid], side: int) -> list[Floats32]:
    """What each token has a mark for; last, whether it has no link."""
    marks = {name: grid.marked[side] for name, grid in grids.items()}
    return [*marks.values(), 1 - np.maximum(marks["same"], marks["reworded"])]


def _classes(words: Sequence[str], lang: str) -> Ints:
    """With an edge before the first word and after the last."""
    small = function_words(lang)
    return np.array([_EDGE, *(_class_of(word, small) for word in words), _EDGE])


def _class_of(word: str, small: frozenset[str]) -> int:
    if not word or not is_punctuation(word):
        return _SMALL if word in small else _CONTENT
    if word in (",", ";", ":"):
        return _COMMA
    if word in (".", "!", "?"):
        return _STOP
    brackets = {"Ps": _OPENS, "Pi": _OPENS, "Pe": _CLOSES, "Pf": _CLOSES}
    return brackets.get(unicodedata.category(word[0]), _MARK)


def _of_spans(
    words: Sequence[str], starts: Ints, ends: Ints, marks: list[Floats32], lang: str
) -> Floats32:
    """Its length, what it holds, and the tokens on either side of its two ends."""
    classes = _CLASSES[_classes(words, lang)]
    tokens = np.hstack([classes, np.pad(np.column_stack(marks), ((1, 1), (0, 0)))])
    behind = tokens.cumsum(0)
    # Many boxes share a span.
    spans, span_of = np.unique(starts * len(tokens) + ends, return_inverse=True)
    starts, ends = np.divmod(spans, len(tokens))
    counts, sizes = behind[ends] - behind[starts], ends - starts
    return np.column_stack(
        [
            np.ones(len(sizes)),
            sizes == 1,
            sizes == 2,
            np.log1p(sizes),
            sizes / 10,
            counts[:, _CONTENT] == 0,
            counts[:, _OPENS] != counts[:, _CLOSES],
            np.log1p(counts),
            counts[:, -len(marks) :] == sizes[:, None],
            counts[:, -len(marks) :] == 0,
            (tokens[starts] * tokens[starts + 1] + tokens[ends] * tokens[ends + 1]),
            counts[:, -len(marks) :] / sizes.clip(1)[:, None],
            *(tokens[k] for k in (starts, starts + 1, ends, ends + 1)),
        ]
    ).astype(np.float32)[span_of]


def _of_place(boxes: Ints, grids: dict[str, _Grid], pair: Pair) -> Floats32:
    """What stands just before and after the box, and how many links cross its corners."""
    s0, s1, t0, t1 = boxes.T
    n, m = len(pair.source), len(pair.target)
    starts, ends = (s0 == 0) & (t0 == 0), (s1 == n) & (t1 == m)
    after_equal = np.maximum(starts, grids["equal"].at(s0 - 1, t0 - 1))
    before_equal = np.maximum(ends, grids["equal"].at(s1, t1))
    columns = [starts, ends, after_equal, before_equal, after_equal * before_equal]
    for grid in (grids["kept"], grids["same"], grids["reworded"], grids["alike"]):
        columns += [grid.at(s0 - 1, t0 - 1), grid.at(s1, t1)]
    for grid in (grids["same"], grids["reworded"]):
        for i, j in ((s0, t0), (s1, t1)):
            columns.append(np.log1p(grid.inside(0, i, j, m) + grid.inside(i, n, 0, j)))
    return np.array(columns, np.float32).T


def _of_both(
    boxes: Ints, grids: dict[str, _Grid], pair: Pair, result: Result, lang: str
) -> Floats32:
    """How well the two sides of a replacement answer to each other."""
    s0, s1, t0, t1 = boxes.T
    n, m = len(pair.source), len(pair.target)
    shorter, longer = np.minimum(s1 - s0, t1 - t0), np.maximum(s1 - s0, t1 - t0)
    columns = [shorter == longer, longer == 1, np.log1p(longer) - np.log1p(shorter)]
    for grid in grids.values():
        inside = grid.inside(s0, s1, t0, t1)
        columns += [inside > 0, inside > 1, inside == longer, np.log1p(inside)]
        columns += [grid.at(s0, t0), grid.at(s1 - 1, t1 - 1)]
    for grid in (grids["same"], grids["reworded"]):
        touching = grid.inside(s0, s1, 0, m) + grid.inside(0, n, t0, t1)
        columns.append(np.log1p(touching - 2 * grid.inside(s0, s1, t0, t1)))
    source, target = _classes(pair.source.words, lang), _classes(pair.target.words, lang)
    columns += [source[s0 + 1] == target[t0 + 1], source[s1] == target[t1]]
    for kinds in ((_CONTENT,), (_CONTENT, _SMALL)):
        here, there = np.isin(source, kinds).cumsum(), np.isin(target, kinds).cumsum()
        columns.append((here[s1] > here[s0]) != (there[t1] > there[t0]))
    phrases = np.array([(*p.source_span, *p.target_span) for p in result.phrases], int)
    places = (max(n, m) + 1) ** np.arange(4)
    columns.append(np.isin(boxes @ places, phrases.reshape(-1, 4) @ places))
    return np.array(columns, np.float32).T
