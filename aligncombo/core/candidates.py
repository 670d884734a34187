"""A pair's candidates, one by one or as arrays."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aligncombo.core.atoms import atoms
from aligncombo.core.spans import Candidate, Link, Span

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(slots=True)
class Candidates:
    """What `propose` may return in place of a list, for speed.

    A row of `boxes` is source start, source end, target start and target end. A row of `links`
    is the row of its candidate, then a source and a target position.
    """

    boxes: "NDArray[np.int64]"
    scores: "NDArray[np.float64]"
    links: "NDArray[np.int64] | None" = None

    def __iter__(self) -> Iterator[Candidate]:
        own: dict[int, list[Link]] = {}
        for row, i, j in () if self.links is None else self.links.tolist():
            own.setdefault(row, []).append((i, j))
        for row, (s0, s1, t0, t1) in enumerate(self.boxes.tolist()):
            yield Candidate(Span(s0, s1), Span(t0, t1), float(self.scores[row]), own.get(row))


def candidates_from_links(links: Collection[Link] | dict[Link, float]) -> list[Candidate]:
    """One candidate for each atom of the links. Given a score a link, an atom takes their mean."""
    scores = links if isinstance(links, dict) else dict.fromkeys(links, 1.0)
    return [
        Candidate(Span(s0, s1), Span(t0, t1), sum(scores[link] for link in own) / len(own), own)
        for (s0, s1, t0, t1), own in atoms(scores).items()
    ]
