"""Gathers a page's letters into lines, and tells which are raised, struck or linked."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from aligncombo.formats.documents.drafts import PLAIN, Run, Style
from aligncombo.formats.documents.numerals import LABEL
from aligncombo.formats.documents.pdf.model import Box, Line
from aligncombo.formats.documents.symbols import as_seen

_SPACES, _BREAKS = {9, 32, 160}, {10, 13}
_LINE_END_HYPHENS = {2, 0xFFFE, 0xAD}
_LIGATURES = range(0xFB00, 0xFB07)
_CRAMPED = re.compile(r"^\d+\.(\d+\.?)*(?=[A-ZÀ-Ý][a-zà-ÿ ])|^\d+(?=[A-ZÀ-Ý][a-zà-ÿ]{2})")
"""A number may leave no gap before its item or note."""
_BOLD = re.compile("bold|cmbx|-medi", re.I)
_GAP = 1.2
"""A gap of this many times the letters' size parts two cells or columns."""


@dataclass
class _Stretch:
    """Letters on one baseline. `x` and `y` are measured along and across it."""

    first: int
    y: float
    size: float
    direction: tuple[float, float]
    letters: list[str] = field(default_factory=list)
    xs: list[float] = field(default_factory=list)
    right: float = 0
    is_bold: bool = False


def lines_of(text: Any, rules: Sequence[Box], areas: Sequence[tuple[Box, Style]]) -> list[Line]:
    groups: list[list[_Stretch]] = []
    for stretch in _stretches(text.raw):
        if groups and _goes_on(groups[-1], stretch):
            groups[-1].append(stretch)
        else:
            groups.append([stretch])
    return [line for group in groups if (line := _line(group, rules, areas)).text]


def _stretches(text: Any) -> Iterator[_Stretch]:
    x, y = ctypes.c_double(), ctypes.c_double()
    at_x, at_y = ctypes.byref(x), ctypes.byref(y)
    own, last, is_spaced = None, 0, False
    for index in range(pdfium.FPDFText_CountChars(text)):
        code = pdfium.FPDFText_GetUnicode(text, index)
        if code in _SPACES or code in _BREAKS:
            is_spaced = is_spaced or code in _SPACES
            continue
        pdfium.FPDFText_GetCharOrigin(text, index, at_x, at_y)
        if own:
            if is_spaced:
                own.letters.append(" ")
                own.xs.append(own.xs[-1])
            along, across = _turned(x.value, y.value, own.direction)
            if abs(across - own.y) > 0.5 or not -own.size < along - own.xs[-1] < 1.3 * own.size:
                yield _ended(own, text, last)
                own = None
        if not own:
            size, direction = _size_and_direction(text, index)
            along, across = _turned(x.value, y.value, direction)
            own = _Stretch(index, across, size, direction)
        own.letters.append(chr(code) if 32 < code < 127 else _unusual(text, index, code))
        own.xs.append(along)
        last, is_spaced = index, False
    if own:
        yield _ended(own, text, last)


def _turned(x: float, y: float, direction: tuple[float, float]) -> tuple[float, float]:
    cos, sin = direction
    return x * cos + y * sin, y * cos - x * sin


def _size_and_direction(text: Any, index: int) -> tuple[float, tuple[float, float]]:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
    angle = math.atan2(matrix.b, matrix.a)
    return max(size, 1), (math.cos(angle), math.sin(angle))


def _ended(stretch: _Stretch, text: Any, last: int) -> _Stretch:
    """The last letter gives the size, since the first may be a bullet or a number."""
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(text, last, box)
    width = box.right - box.left if stretch.direction[0] > 0.7 else box.top - box.bottom
    stretch.size, _ = _size_and_direction(text, last)
    stretch.right = stretch.xs[-1] + min(width, 1.2 * stretch.size)
    stretch.is_bold = all(_BOLD.search(_font(text, index)) for index in (stretch.first, last))
    return stretch


def _font(text: Any, index: int) -> str:
    name = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return name.value.decode(errors="replace").rpartition("+")[2]


def _unusual(text: Any, index: int, code: int) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    if code in _LIGATURES:
        return unicodedata.normalize("NFKC", chr(code))
    if 0xF020 < code < 0xF100:
        font = _font(text, index)
        return as_seen(chr(code), "Symbol" if "Symbol" in font else font.partition("-")[0])
    return chr(code) if 32 < code <= 0x10FFFF else f"[sign {code:X}]"


def _goes_on(line: list[_Stretch], stretch: _Stretch) -> bool:
    last = line[-1]
    size, gap = max(last.size, stretch.size), stretch.xs[0] - last.right
    if abs(stretch.y - last.y) > 0.7 * size or math.dist(stretch.direction, last.direction) > 0.1:
        return False
    is_label = len(line) == 1 and LABEL.fullmatch("".join(last.letters).strip())
    # Right-to-left text comes in the order of reading.
    is_leftward = unicodedata.bidirectional(stretch.letters[0][0]) in ("R", "AL")
    return (-3 if is_leftward else -1) * size < gap < (4 if is_label else _GAP) * size


def _line(group: list[_Stretch], rules: Sequence[Box], areas: Sequence[tuple[Box, Style]]) -> Line:
    largest = max(own.size for own in group)
    base = max(group, key=lambda own: (own.size > 0.85 * largest, len(own.letters)))
    runs: list[Run] = []
    right = group[0].xs[0]
    for own in group:
        rise, style = (own.y - base.y) / base.size, PLAIN
        if abs(rise) > (0.05 if own.size < 0.9 * base.size else 0.2):
            style = Style(shift="raised" if rise > 0 else "lowered")
        if own.xs[0] - right > 0.2 * base.size:
            runs.append((" ", PLAIN))
        runs += _styled(own, style, rules, areas)
        right = own.right
    # Outside the first plane, PDFium gives a letter as two halves.
    runs = [(t.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), s) for t, s in runs]
    runs[0] = _CRAMPED.sub(r"\g<0> ", runs[0][0]), runs[0][1]
    is_bold = all(own.is_bold for own in group)
    left, right = min(own.xs[0] for own in group), max(own.right for own in group)
    return Line(runs, left, right, base.y, base.size, is_bold)


def _styled(
    stretch: _Stretch, style: Style, rules: Sequence[Box], areas: Sequence[tuple[Box, Style]]
) -> list[Run]:
    y, size = stretch.y, stretch.size
    near = [(box, own) for box, own in areas if box.bottom <= y + 0.3 * size <= box.top]
    near += [
        (rule, Style(struck=True))
        for rule in rules
        if 0.15 < ((rule.top + rule.bottom) / 2 - y) / size < 0.5
    ]
    if not near:
        return [("".join(stretch.letters), style)]

    def style_at(placed: tuple[str, float]) -> Style:
        found = style
        for box, own in near:
            if box.left <= placed[1] + 0.15 * size <= box.right - 0.05 * size:
                found = found._replace(
                    link=own.link or found.link, struck=own.struck or found.struck
                )
        return found

    letters = zip(stretch.letters, stretch.xs, strict=True)
    return [("".join(a for a, _ in run), own) for own, run in groupby(letters, style_at)]
