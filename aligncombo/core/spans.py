"""Spans, links and candidates. Indices are 0-based, spans half-open, and the source comes first."""

from collections.abc import Sequence
from typing import NamedTuple

Link = tuple[int, int]
Box = tuple[int, int, int, int]
"""A pair of spans, flat: source start, source end, target start, target end."""


class Span(NamedTuple):
    """The tokens from `start` up to, but not including, `end`."""

    start: int
    end: int


class Candidate(NamedTuple):
    """A phrase pair that an aligner proposes, with a score from 0 to 1.

    `links` are sentence positions inside the two spans. Without them, identical spans link on
    the diagonal and others as a block.
    """

    source: Span
    target: Span
    score: float = 1.0
    links: Sequence[Link] | None = None


class Proposal:
    """A span pair of the union: each aligner's score for it, and the best-scored links."""

    __slots__ = ("box", "links", "scores")

    def __init__(self, box: Box, links: Sequence[Link], scores: dict[str, float]) -> None:
        self.box = box
        self.links = links
        self.scores = scores

    @property
    def source(self) -> Span:
        return Span(self.box[0], self.box[1])

    @property
    def target(self) -> Span:
        return Span(self.box[2], self.box[3])
