"""Spans, links and candidates. Indices are 0-based, spans half-open, and the source comes first."""

from collections.abc import Sequence
from typing import NamedTuple

Link = tuple[int, int]
Chars = tuple[int, int]
"""The characters of a text, from the first up to, but not including, the second."""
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


class Proposal(NamedTuple):
    """A span pair of the union, with the best-scored links and each proposing aligner's score."""

    source: Span
    target: Span
    links: Sequence[Link]
    scores: dict[str, float]
