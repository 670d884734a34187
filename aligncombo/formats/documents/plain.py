"""Plain text, whose paragraphs are told from how its lines end."""

import re
from itertools import accumulate, pairwise

from aligncombo.core.blocks import Block, Prose
from aligncombo.core.spans import Chars
from aligncombo.formats.documents.headings import with_typed_headings
from aligncombo.formats.documents.numerals import LABEL

_ITEM = re.compile(r"\s*([-*•]|\d{1,2}[.)]|\(?[a-z]\))\s")
_FULL = 0.75
"""A wrapped line, with the next word, takes at least this share of the width."""


def line_spans(text: str) -> list[Chars]:
    starts = accumulate((len(line) + 1 for line in text.split("\n")), initial=0)
    return [(start, following - 1) for start, following in pairwise(starts)]


def from_plain(text: str) -> Prose:
    """A line's end is its paragraph's end, unless the text was wrapped there."""
    lines = [line.rstrip() for line in text.split("\n")]
    width = _wrapping_width(lines)
    paragraphs: list[Chars] = []
    for before, line, (start, end) in zip(["", *lines], lines, line_spans(text), strict=False):
        if before and line and _goes_on(before, line, width):
            paragraphs[-1] = paragraphs[-1][0], end
        elif line:
            paragraphs.append((start, end))
    return with_typed_headings(Prose(text, [_block(text, chars) for chars in paragraphs]))


def _block(text: str, chars: Chars) -> Block:
    own = text[slice(*chars)].expandtabs(4)
    if not (label := LABEL.match(own.lstrip())):
        return Block("paragraph", chars)
    number, indent = label["number"] or "", len(own) - len(own.lstrip())
    return Block("item", chars, 1 + max(number.rstrip(".").count("."), int(indent > 1)), number)


def breaks_a_sentence(line: str, following: str) -> bool:
    is_ended = line.endswith((".", "!", "?"))
    return not is_ended and following.lstrip()[0].islower() and not _ITEM.match(following)


def _wrapping_width(lines: list[str]) -> int | None:
    """None for text whose lines seldom end within a sentence."""
    breaks = [both for both in pairwise(lines) if all(both)]
    lengths = sorted(len(line) for line, following in breaks if breaks_a_sentence(line, following))
    return lengths[len(lengths) // 2] if 4 * len(lengths) > len(breaks) else None


def _goes_on(line: str, following: str, width: int | None) -> bool:
    if breaks_a_sentence(line, following):
        return True
    is_full = width is not None and len(line) + 1 + len(following.split()[0]) >= _FULL * width
    return is_full and not (_ITEM.match(following) and not line[-1].isalpha())
