"""A document's text and its paragraphs, from plain text, Markdown, HTML or a Word file."""

import re
from collections.abc import Iterable
from itertools import accumulate, pairwise

from aligncombo.core.blocks import Block, Chars, Prose
from aligncombo.core.errors import AligncomboError
from aligncombo.formats import markup
from aligncombo.formats.files import read_lines
from aligncombo.formats.opening import first_bytes
from aligncombo.storage.files import PathLike, suffix_of

__all__ = ["Chars", "Prose", "from_plain", "line_spans", "read_prose"]

_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_ITEM = re.compile(r"\s*([-*•]|\d{1,2}[.)]|\(?[a-z]\))\s")
_FULL = 0.75
"""A wrapped line, with the next word, takes at least this share of the width."""


def read_prose(path: PathLike, encoding: str | None = None, *, wording_only: bool = False) -> Prose:
    """Read a file, or raise an `AligncomboError` that names it.

    `wording_only` leaves out what nobody wrote as a sentence: addresses, automatic numbers, the
    calls of notes, front matter and unread parts.
    """
    start, suffix = first_bytes(path), suffix_of(path)
    if start == b"PK\x03\x04":
        return from_paragraphs(markup.docx_paragraphs(path))
    if start in (b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rt", b"PAR1"):
        raise AligncomboError(
            f"{path}: not plain text, Markdown, HTML or an unlocked .docx; save it as one of those"
        )
    text = "\n".join(line for _, line in read_lines(path, encoding))
    if suffix in (".md", ".markdown"):
        return from_paragraphs(markup.markdown_paragraphs(text))
    if suffix in (".html", ".htm", ".xhtml") or _HTML.match(text):
        return from_paragraphs(markup.html_paragraphs(text))
    return from_plain(text)


def from_paragraphs(paragraphs: Iterable[str]) -> Prose:
    """A paragraph a line."""
    lines = [" ".join(paragraph.split()) for paragraph in paragraphs]
    text = "\n".join(filter(None, lines))
    return Prose(text, [Block("paragraph", chars) for chars in line_spans(text) if text])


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
    return Prose(text, [Block("paragraph", chars) for chars in paragraphs])


def _breaks_a_sentence(line: str, following: str) -> bool:
    is_ended = line.endswith((".", "!", "?"))
    return not is_ended and following.lstrip()[0].islower() and not _ITEM.match(following)


def _wrapping_width(lines: list[str]) -> int | None:
    """None for text whose lines seldom end within a sentence."""
    breaks = [both for both in pairwise(lines) if all(both)]
    lengths = sorted(len(line) for line, following in breaks if _breaks_a_sentence(line, following))
    return lengths[len(lengths) // 2] if 4 * len(lengths) > len(breaks) else None


def _goes_on(line: str, following: str, width: int | None) -> bool:
    if _breaks_a_sentence(line, following):
        return True
    is_full = width is not None and len(line) + 1 + len(following.split()[0]) >= _FULL * width
    return is_full and not (_ITEM.match(following) and not line[-1].isalpha())
