"""Asks PDFium what is on each page: annotations here, and letters and figures in their modules."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from aligncombo.formats.documents.drafts import PLAIN, Draft, Style, checksum
from aligncombo.formats.documents.pdf.figures import figures_and_rules
from aligncombo.formats.documents.pdf.letters import lines_of
from aligncombo.formats.documents.pdf.model import Box, Figure, Page

_ONLY_STYLING = {
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_UNDERLINE,
    pdfium.FPDF_ANNOT_SQUIGGLY,
    pdfium.FPDF_ANNOT_TEXT,
    pdfium.FPDF_ANNOT_FREETEXT,
}


def read_pages(document: Any) -> Iterator[Page]:
    document.init_forms()
    for page in document:
        figures, rules = figures_and_rules(page)
        found = Page(Box(*page.get_bbox()), [], figures, [])
        areas: list[tuple[Box, Style]] = []
        for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, number)
            if not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
                areas += _take(annotation, document, found)
            pdfium.FPDFPage_CloseAnnot(annotation)
        found.lines = lines_of(page.get_textpage(), rules, areas)
        linked = {style.link for line in found.lines for _, style in line.runs}
        found.figures += [
            Figure(box.top, f"link {style.link}", checksum(style.link))
            for box, style in areas
            if style.link and style.link not in linked
        ]
        page.close()
        yield found


def _take(annotation: Any, document: Any, page: Page) -> list[tuple[Box, Style]]:
    """Add to the page what an annotation says, and give the areas of text that it restyles."""
    kind, boxes = pdfium.FPDFAnnot_GetSubtype(annotation), _boxes(annotation)
    entry = partial(_entry, annotation)
    if kind == pdfium.FPDF_ANNOT_POPUP:
        return []
    if kind == pdfium.FPDF_ANNOT_LINK:
        address = _address(document, pdfium.FPDFAnnot_GetLink(annotation))
        return [(box, Style(link=address)) for box in boxes if address]
    if kind == pdfium.FPDF_ANNOT_WIDGET:
        name, filled = entry(b"T"), entry(b"V")
        if form := document.formenv:
            name = _wide(partial(pdfium.FPDFAnnot_GetFormFieldName, form, annotation))
            filled = _wide(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation))
        page.remarks.append(Draft(part="text box", runs=[(f"{name}: {filled}", PLAIN)]))
        return []
    page.remarks.append(Draft(part="comment", runs=[(entry(b"Contents"), PLAIN)]))
    if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        return [(box, Style(struck=True)) for box in boxes]
    if kind not in _ONLY_STYLING:
        look = _wide(partial(pdfium.FPDFAnnot_GetAP, annotation, 0))
        digest = checksum(str(kind), entry(b"Name"), look, str([round(own) for own in boxes[0]]))
        page.figures.append(Figure(boxes[0].top, "annotation", digest))
    return []


def _boxes(annotation: Any) -> list[Box]:
    boxes, quad, whole = [], pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for number in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
        boxes.append(((quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)))
    pdfium.FPDFAnnot_GetRect(annotation, whole)
    corners = boxes or [((whole.left, whole.right), (whole.bottom, whole.top))]
    return [Box(min(xs), min(ys), max(xs), max(ys)) for xs, ys in corners]


def _address(document: Any, link: Any) -> str:
    """Nothing for a link within the document, whose page changes whenever the text grows."""
    action = pdfium.FPDFLink_GetAction(link)
    asks = partial(pdfium.FPDFAction_GetURIPath, document), pdfium.FPDFAction_GetFilePath
    for ask in asks if action else ():
        if size := ask(action, None, 0):
            buffer = ctypes.create_string_buffer(size)
            ask(action, buffer, size)
            return buffer.value.decode(errors="replace")
    return ""


def _entry(annotation: Any, key: bytes) -> str:
    return _wide(partial(pdfium.FPDFAnnot_GetStringValue, annotation, key))


def _wide(ask: Callable[[Any, int], int]) -> str:
    """PDFium first says how long a string is, and then fills a buffer with it."""
    size = ask(None, 0)
    buffer = (pdfium.FPDF_WCHAR * (size // 2))()
    ask(buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", errors="replace")
