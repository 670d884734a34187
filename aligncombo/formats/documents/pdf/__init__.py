"""PDF, through PDFium. A page holds only letters, so its blocks are told from their places."""

from aligncombo.core.errors import AligncomboError, warn
from aligncombo.formats.documents.drafts import Draft
from aligncombo.storage.files import PathLike


def read_pdf(path: PathLike) -> list[Draft]:
    import pypdfium2

    from aligncombo.formats.documents.pdf.layout import drafts_of
    from aligncombo.formats.documents.pdf.pages import read_pages

    try:
        with pypdfium2.PdfDocument(str(path)) as document:
            pages = list(read_pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise AligncomboError(f"{path}: a locked PDF; save it without its password") from None
        raise AligncomboError(
            f"{path}: not a PDF, or a damaged one; copy or export it again"
        ) from None
    pictured = [k for k, page in enumerate(pages, 1) if page.figures and not page.lines]
    if pictured and not any(page.lines for page in pages):
        raise AligncomboError(
            f"{path}: a scan, with pictures of pages and no text; run OCR on it first, "
            "as with ocrmypdf"
        )
    if pictured:
        others = f" and {len(pictured) - 1} more" if pictured[1:] else ""
        warn(f"{path}, page {pictured[0]}{others}: only pictures, so any words there are not read")
    return drafts_of(pages)
