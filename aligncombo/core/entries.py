"""An entry of a paraphrase table."""

from collections.abc import Iterable
from typing import NamedTuple

ADDS, REPLACES, ACCEPTED = "adds", "replaces", "accepted"
OWN_RULES = ADDS, REPLACES


class Entry(NamedTuple):
    """`source` can be reworded as `target`. A field that the table does not hold is None.

    `forward` is p(target | source) and `backward` p(source | target). `groups` counts the
    independent sentence groups behind `count`. `score` is the probability that the two are
    interchangeable out of context. `examples` are pairs of sentences. `evidence` has the facts
    that the score was worked out from. `rule` says that a person stands behind the entry: in
    their rule the target `adds` to the source or `replaces` it, or they `accepted` it in a review.
    """

    source: str
    target: str
    forward: float | None = None
    backward: float | None = None
    lex_forward: float | None = None
    lex_backward: float | None = None
    count: int | None = None  # type: ignore[assignment]
    source_count: int | None = None
    target_count: int | None = None
    groups: int | None = None
    links: str | None = None
    kind: str | None = None
    score: float | None = None
    examples: list[list[str]] | None = None
    evidence: dict[str, float] | None = None
    rule: str | None = None


def such_as(pairs: Iterable[tuple[str, str]], most: int = 3) -> str:
    """The end of a line that counts these pairs of phrases, with the first few of them."""
    shown: dict[frozenset[str], str] = {}
    for source, target in pairs:
        shown.setdefault(frozenset((source, target)), f"{source!r} = {target!r}")
        if len(shown) == most:
            break
    return f", such as {', '.join(shown.values())}"
