"""A result as a fragment of HTML, for notebooks."""

import re
from collections.abc import Sequence
from html import escape
from itertools import cycle, pairwise
from typing import TYPE_CHECKING

from aligncombo.core.spans import Span

if TYPE_CHECKING:
    from aligncombo.core.results import Result

_NO_GAP = re.compile(r"[\xad\u200b-\u200f\u2060\ufeff*_~`]*")
"""Invisible characters, and the signs of Markdown."""
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""


def equation(source: str, target: str, differs: str | None) -> str:
    return f"{source} {'≠' if differs else '='} {target}"


def by_token(size: int, marked: Sequence[tuple[Span, str]]) -> list[str]:
    """Each token's mark, or "". A phrase in another's gap keeps its own."""
    marks = [""] * size
    for (start, end), mark in sorted(marked, key=lambda item: item[0].start - item[0].end):
        marks[start:end] = [mark] * (end - start)
    return marks


def spaces(result: "Result", side: int) -> list[str]:
    """What goes before each token to give back the text as it was typed: a space, or nothing."""
    offsets = (result.source_offsets, result.target_offsets)[side]
    text = result.row.cell(("source", "target")[side])
    gaps = (
        text[end:start] if isinstance(text, str) else " " * (start - end)
        for (_, end), (start, _) in pairwise(offsets)
    )
    return ["", *("" if _NO_GAP.fullmatch(gap) else " " for gap in gaps)][: len(offsets)]


def draw(result: "Result") -> str:
    styles = (
        f"background:{colour}33;border-bottom:3px solid {colour}" for colour in cycle(COLOURS)
    )
    styled = list(zip(result.phrases, styles, strict=False))
    parts = []
    for side, tokens in enumerate((result.source, result.target)):
        marks = by_token(
            len(tokens), [((p.source_span, p.target_span)[side], style) for p, style in styled]
        )
        gaps = spaces(result, side)
        words = (
            f'{gap}<span style="{mark}">{escape(token)}</span>'
            for gap, token, mark in zip(gaps, tokens, marks, strict=True)
        )
        parts.append(f"<p>{''.join(words)}</p>")
    for phrase, style in styled:
        chance = "" if phrase.probability is None else f" {phrase.probability:.2f}"
        both = escape(equation(phrase.source_text, phrase.target_text, phrase.differs))
        parts.append(f'<div><span style="{style}">{both}</span>{chance}</div>')
    parts.append(f"<p>score {result.score:.2f}</p>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
