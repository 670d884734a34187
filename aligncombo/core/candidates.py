"""Candidates from word links or link probabilities, for aligners that think in words."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from aligncombo.core.atoms import atoms
from aligncombo.core.spans import Box, Candidate, Link, Span

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Looking a span up is several times faster than making one.
span = lru_cache(maxsize=1 << 14)(Span)


def candidates_from_links(links: Collection[Link] | dict[Link, float]) -> list[Candidate]:
    """One candidate for each atom of the links. Given a score a link, an atom takes their mean."""
    scores = links if isinstance(links, dict) else dict.fromkeys(links, 1.0)
    return _scored(atoms(scores), scores)


def candidates_from_grid(
    grid: "NDArray[np.float32]", thresholds: Iterable[float] = (0.5,)
) -> list[Candidate]:
    """The atoms that link probabilities give at each threshold. Several thresholds give rivals.

    Where two give the same spans, the links of the earlier threshold are kept.
    """
    thresholds = list(thresholds)
    rows, columns = (grid >= min(thresholds)).nonzero()
    cells = zip(rows.tolist(), columns.tolist(), strict=True)
    scores = dict(zip(cells, grid[rows, columns].tolist(), strict=True))
    found: dict[Box, list[Link]] = {}
    sizes = set()
    for threshold in thresholds:
        links = [link for link, score in scores.items() if score >= threshold]
        if len(links) not in sizes:
            sizes.add(len(links))
            found = atoms(links) | found
    return _scored(found, scores)


def _scored(found: dict[Box, list[Link]], scores: dict[Link, float]) -> list[Candidate]:
    return [
        Candidate(
            span(s0, s1),
            span(t0, t1),
            scores[own[0]] if len(own) == 1 else sum([scores[link] for link in own]) / len(own),
            own,
        )
        for (s0, s1, t0, t1), own in found.items()
    ]
