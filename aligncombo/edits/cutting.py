"""Where each edit begins and ends."""

from difflib import SequenceMatcher
from typing import NamedTuple

from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Span


class Cut(NamedTuple):
    """An edit's tokens. An absent side is None; moved words are the same on both sides."""

    source: Span | None
    target: Span | None
    moved: bool = False


def cut(pair: Pair, result: Result, lang: str) -> list[Cut]:
    """The edits in reading order. The tokens outside them are the same on both sides."""
    matcher = SequenceMatcher(None, pair.source.tokens, pair.target.tokens, autojunk=False)
    return [
        Cut(Span(s0, s1) if s1 > s0 else None, Span(t0, t1) if t1 > t0 else None)
        for tag, s0, s1, t0, t1 in matcher.get_opcodes()
        if tag != "equal"
    ]
