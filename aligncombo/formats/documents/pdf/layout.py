"""Makes paragraphs of lines, and tells headings, items and notes by their size and first signs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from aligncombo.formats.documents.drafts import Draft, Slot, unread
from aligncombo.formats.documents.numerals import LABEL
from aligncombo.formats.documents.pdf.hyphens import Joiner
from aligncombo.formats.documents.pdf.margins import take_margins
from aligncombo.formats.documents.pdf.model import Box, Line, Page
from aligncombo.formats.documents.pdf.tables import slots_of
from aligncombo.formats.documents.plain import breaks_a_sentence

_ENDED = re.compile(r"([.!?:;]\W*|[;,] (and|or|et|ou))$")
_NOTE = re.compile(r"\d{1,3}(?!\d)|[*†‡]")
_LARGER, _SMALLER = 1.12, 0.93
_FOOT = 0.2
_SHORT, _LONGEST_HEADING = 25, 200
_INDENT = 18
"""In points. Lines that begin within two of these share a right margin."""


@dataclass
class _Paragraph:
    lines: list[Line]
    is_full: bool = False
    """Whether its last line reaches the margin."""
    slot: Slot | None = None
    is_note: bool = False

    @property
    def box(self) -> Box:
        first, last = self.lines[0], self.lines[-1]
        left, right = min(own.left for own in self.lines), max(own.right for own in self.lines)
        return Box(left, last.y, right, first.y + 0.8 * first.size)


def drafts_of(pages: list[Page]) -> list[Draft]:
    margins = take_margins(pages)
    lines = [line for page in pages for line in page.lines]
    sizes = Counter[float]()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    usual = max(sizes, key=sizes.__getitem__, default=1)
    found = list(_flow(pages, usual, _leading(lines)))
    writer = _Writer([own for own in found if isinstance(own, _Paragraph)], usual, Joiner(lines))
    return [own if isinstance(own, Draft) else writer.draft(own) for own in found] + margins


def _leading(lines: list[Line]) -> float:
    """The step from one line of a paragraph to the next, in times its letters' size."""
    steps = [
        (a.y - b.y) / a.size
        for a, b in pairwise(lines)
        if 0.8 * a.size < a.y - b.y < 3 * a.size and breaks_a_sentence(a.text, b.text)
    ]
    return median(steps) if steps else 1.25


def _flow(pages: list[Page], usual: float, leading: float) -> Iterator[_Paragraph | Draft]:
    """A paragraph that runs on into the next column or page is extended after it was given."""
    paged = [(page, _paragraphs(page.lines, leading)) for page in pages]
    for page, paragraphs in paged:
        _mark_cells(paragraphs)
        _mark_notes(paragraphs, usual, page.box)
    # With the notes out of the way, a table may run on into the next page.
    _mark_cells([own for _, paragraphs in paged for own in paragraphs if not own.is_note])
    last = None
    for page, paragraphs in paged:
        figures, is_first = page.figures[::-1], True
        for own in paragraphs:
            while figures and figures[-1].top > own.box.top and not own.slot:
                yield unread(*figures.pop()[1:])
            if own.is_note:
                yield own
                continue
            is_turn = last and (is_first or own.lines[0].y > last.lines[-1].y + 3 * usual)
            if last and is_turn and _runs_on(last, own):
                last.lines += own.lines
                last.is_full = own.is_full
            else:
                yield (last := own)
            is_first = False
        yield from (unread(name, digest) for _, name, digest in reversed(figures))
        yield from page.remarks


def _paragraphs(lines: list[Line], leading: float) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    rows: dict[int, list[Line]] = defaultdict(list)
    rights: dict[int, float] = {}
    for line in sorted(lines, key=lambda own: own.right):
        rows[round(line.y)].append(line)
        near = round(line.left / _INDENT)
        rights |= dict.fromkeys(range(near - 2, near + 3), line.right)
    is_in_row = False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        beside = [own for own in rows[round(line.y)] if own.left > line.right]
        starts_row = paragraphs and any(
            own.left < paragraphs[-1].lines[-1].right or (own is following and not is_in_row)
            for own in beside
        )
        if paragraphs and not starts_row and _is_next_line(paragraphs[-1], line, leading):
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(_Paragraph([line]))
        margin = rights[round(line.left / _INDENT)]
        word = _first_word(following) if following else 5 * line.size
        is_in_row = len(rows[round(paragraphs[-1].lines[0].y)]) > 1
        reaches = line.right + word > margin - 0.1 * (margin - line.left)
        paragraphs[-1].is_full = reaches and (is_in_row or len(line.text) > _SHORT)
    return paragraphs


def _first_word(line: Line) -> float:
    return (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)


def _is_next_line(paragraph: _Paragraph, line: Line, leading: float) -> bool:
    last = paragraph.lines[-1]
    is_below = 0.5 < (last.y - line.y) / last.size < leading + 0.2
    shift = min(abs(line.left - last.left), abs(line.right - last.right) * 4)
    is_centred = abs(line.left + line.right - last.left - last.right) < last.size
    is_aligned = line.left < last.right and last.left < line.right and shift < 4 * _INDENT
    if (
        not (is_below and (is_aligned or is_centred))
        or abs(last.size - line.size) > 0.06 * last.size
    ):
        return False
    if label := LABEL.match(line.text):
        # A line may happen to begin with the `3.` of `see clause 3.`, or with a dash.
        is_item = label[0] not in "–—-" and not label["number"]
        is_listed = LABEL.match(paragraph.lines[0].text) and line.left < paragraph.box.left + 1
        if is_item or _ENDED.search(last.text) or not paragraph.is_full:
            return False
        if is_listed and (len(paragraph.lines) == 1 or line.left < last.left - 1):
            return False
    is_indented = line.left > last.left + 0.8 * line.size and len(paragraph.lines) > 1
    if is_indented and _ENDED.search(last.text):
        return False
    return paragraph.is_full or breaks_a_sentence(last.text, line.text)


def _runs_on(paragraph: _Paragraph, following: _Paragraph) -> bool:
    last, line = paragraph.lines[-1], following.lines[0]
    if paragraph.slot or following.slot or abs(last.size - line.size) > 0.06 * last.size:
        return False
    is_open = paragraph.is_full and len(last.text) > _SHORT and not _ENDED.search(last.text)
    return not LABEL.match(line.text) and (is_open or breaks_a_sentence(last.text, line.text))


def _mark_cells(paragraphs: list[_Paragraph]) -> None:
    for number, slot in slots_of([own.box for own in paragraphs]).items():
        paragraphs[number].slot = slot


def _mark_notes(paragraphs: list[_Paragraph], usual: float, page: Box) -> None:
    """The page's last paragraphs that begin with a number: in small type, or called above."""
    runs = (run for own in paragraphs for line in own.lines for run in line.runs)
    calls = {text.strip() for text, style in runs if style.shift == "raised"}
    for own in reversed(paragraphs):
        if own.box.top > page.bottom + _FOOT * (page.top - page.bottom):
            break
        number, _, words = own.lines[0].text.partition(" ")
        own.is_note = number in calls and words[:1].isupper() and not own.slot
    body = [own.box.bottom for own in paragraphs if own.lines[0].size > _SMALLER * usual]
    below = min([*body, (page.top + page.bottom) / 2])
    has_begun = False
    for own in paragraphs:
        if own.box.top < below and not own.slot:
            own.is_note = has_begun = has_begun or bool(_NOTE.match(own.lines[0].text))


class _Writer:
    def __init__(self, paragraphs: list[_Paragraph], usual: float, joiner: Joiner) -> None:
        self._usual, self._joiner = usual, joiner
        sizes = {round(own.lines[0].size) for own in paragraphs if self._is_heading(own)}
        self._levels = {size: k for k, size in enumerate(sorted(sizes, reverse=True), 1)}
        self._indents: list[float] = []

    def _is_heading(self, paragraph: _Paragraph) -> bool:
        lines = paragraph.lines
        if paragraph.slot or sum(len(line.text) for line in lines) > _LONGEST_HEADING:
            return False
        is_bold = len(lines) == 1 and lines[0].is_bold and not lines[0].text.endswith((".", ","))
        return lines[0].size >= (_SMALLER if is_bold else _LARGER) * self._usual

    def draft(self, paragraph: _Paragraph) -> Draft:
        first = paragraph.lines[0]
        draft = Draft(slot=paragraph.slot, runs=self._joiner.joined(paragraph.lines))
        if paragraph.is_note:
            draft.part = "note"
            return draft
        label = LABEL.match(first.text) if not paragraph.slot else None
        draft.typed_label = (label and label["number"]) or ""
        if self._is_heading(paragraph):
            draft.kind, draft.level = "heading", min(self._levels[round(first.size)], 6)
        elif label and label.end() < len(first.text):
            self._indents = [left for left in self._indents if left < first.left - first.size]
            self._indents.append(first.left)
            draft.kind, draft.level = "item", len(self._indents)
            if not draft.typed_label:
                text, style = draft.runs[0]
                draft.runs[0] = text.lstrip().removeprefix(label[0]), style
        if draft.kind != "item":
            self._indents = []
        return draft
