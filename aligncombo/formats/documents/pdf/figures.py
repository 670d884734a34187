"""A page's images and drawings, and the thin rules that may strike out its words."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from aligncombo.formats.documents.drafts import checksum
from aligncombo.formats.documents.pdf.model import Box, Figure

_THIN, _BULLET = 3, 7
"""In points: the most that a rule is thick, and that a bullet is wide."""
_PALE = 200


def figures_and_rules(page: Any) -> tuple[list[Figure], list[Box]]:
    figures, rules, shapes = [], [], []
    kinds = pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH
    for own in page.get_objects(filter=kinds):
        box = _on_page(own)
        if own.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            digest = checksum(bytes(own.get_data(decode_simple=True)))
            figures.append(Figure(box.top, "image", digest))
        elif box.top - box.bottom <= _THIN:
            rules.append(box)
        elif box.right - box.left > _THIN and (outline := _outline(own)):
            shapes.append((box, outline))
    figures += _drawings(shapes)
    return sorted(figures, key=lambda figure: -figure.top), rules


def _on_page(own: Any) -> Box:
    bounds = own.get_bounds()
    while own := own.container:
        bounds = own.get_matrix().on_rect(*bounds)
    return Box(*bounds)


def _outline(path: Any) -> str:
    """Its shape and colour, wherever it stands. Nothing for the borders and shading of text."""
    x, y, points = ctypes.c_float(), ctypes.c_float(), []
    for number in range(pdfium.FPDFPath_CountSegments(path)):
        segment = pdfium.FPDFPath_GetPathSegment(path, number)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        is_jump = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO
        points.append((x.value, y.value, is_jump))
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    channels = [ctypes.c_uint() for _ in "rgba"]
    pdfium.FPDFPageObj_GetFillColor(path, *channels)
    colour = [own.value for own in channels[:3]] if is_filled else []
    is_square = all(
        b[2] or min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.1 for a, b in pairwise(points)
    )
    if is_square and (not colour or sum(colour) > 3 * _PALE):
        return ""
    return str(
        [colour, *((round(a - points[0][0]), round(b - points[0][1])) for a, b, _ in points)]
    )


def _drawings(shapes: list[tuple[Box, str]]) -> Iterator[Figure]:
    """Shapes that stand side by side make one drawing."""
    groups: list[list[tuple[Box, str]]] = []
    bottom = float("inf")
    for box, outline in sorted(shapes, key=lambda shape: -shape[0].top):
        if box.top < bottom:
            groups.append([])
        groups[-1].append((box, outline))
        bottom = min(bottom, box.bottom)
    for group in groups:
        first = group[0][0]
        if group[1:] or max(first.right - first.left, first.top - first.bottom) > _BULLET:
            placed = (f"{round(b.left)} {round(first.top - b.top)} {line}" for b, line in group)
            yield Figure(first.top, "drawing", checksum(*placed))
