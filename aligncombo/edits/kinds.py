"""What sort of change each edit is, and how likely it is that the meaning stays the same."""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.results import Phrase
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Link, Span

Cut = tuple[Span | None, Span | None, bool]
"""An edit's source span, its target span, and whether its words only moved."""


class Judgement(NamedTuple):
    kind: str
    same_meaning: float


def judge(
    pair: Pair,
    links: Sequence[Link],
    lang: str,
    cuts: Sequence[Cut],
    phrases: Sequence[Phrase] = (),
    use_encoder: bool = False,
) -> list[Judgement]:
    """One for each cut. `phrases` are the aligner's; `use_encoder` if the run has one anyway."""
    return [
        Judgement("moved", 0.9)
        if moved
        else Judgement("rewording", 0.5)
        if source and target
        else Judgement("removed detail" if source else "added detail", 0.3)
        for source, target, moved in cuts
    ]
