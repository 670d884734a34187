"""Every span pair that could be an atom, by the probabilities of its corners and its links."""

from collections.abc import Iterator

import numpy as np

from aligncombo.sdk import Candidates, Floats32, Ints, candidates_from_grid

_LEAST_CORNER, _LEAST_BOTH = 0.03, 0.006
_LEAST_LINK = 0.04
_LONGEST = 9


def with_span_pairs(known: Candidates, probabilities: Floats32, threshold: float) -> Candidates:
    """The known candidates, and the others whose two corners are likely enough.

    `probabilities` is source × target × (link, start, end).
    """
    assert known.links is not None
    grid, starts, ends = np.moveaxis(probabilities, 2, 0)
    boxes, scores, links = known.boxes.tolist(), known.scores.tolist(), [known.links]
    taken = set(map(tuple, boxes))
    for s0, s1, t0, t1 in _boxes(starts, ends):
        if (s0, s1, t0, t1) in taken:
            continue
        if len(own := _binding_links(grid[s0:s1, t0:t1], threshold) + (s0, t0)):
            links.append(np.column_stack([np.full(len(own), len(boxes)), own]))
            scores.append(float(grid[*own.T].mean()))
            boxes.append([s0, s1, t0, t1])
    arrays = np.array(boxes, np.int64).reshape(-1, 4), np.array(scores, float)
    return Candidates(*arrays, np.concatenate(links))


def _boxes(starts: Floats32, ends: Floats32) -> Iterator[tuple[int, int, int, int]]:
    for s0, t0 in np.argwhere(starts >= _LEAST_CORNER).tolist():
        near = ends[s0 : s0 + _LONGEST, t0 : t0 + _LONGEST]
        least = max(_LEAST_CORNER, _LEAST_BOTH / starts[s0, t0])
        for down, across in np.argwhere(near >= least).tolist():
            yield s0, s0 + down + 1, t0, t0 + across + 1


def _binding_links(cells: Floats32, threshold: float) -> Ints:
    """The links at the highest level, up to the threshold, at which the cells are one atom."""
    weaker = np.sort(cells[(cells < threshold) & (cells >= _LEAST_LINK)])[::-1]
    atoms = candidates_from_grid(cells, [threshold, *weaker.tolist()])
    whole = np.flatnonzero((atoms.boxes == (0, cells.shape[0], 0, cells.shape[1])).all(1))
    assert atoms.links is not None
    return atoms.links[np.isin(atoms.links[:, 0], whole), 1:]
