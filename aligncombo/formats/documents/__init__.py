"""Reads a document into blocks. Each format has a reader of drafts, which `assembling` joins."""

import re
from collections.abc import Iterable

from aligncombo.core.blocks import Prose
from aligncombo.core.errors import AligncomboError
from aligncombo.core.spans import Chars
from aligncombo.formats.documents.assembling import assemble
from aligncombo.formats.documents.drafts import Draft
from aligncombo.formats.documents.headings import with_typed_headings
from aligncombo.formats.documents.html import read_html
from aligncombo.formats.documents.markdown import read_markdown
from aligncombo.formats.documents.pdf import read_pdf
from aligncombo.formats.documents.plain import from_plain, line_spans
from aligncombo.formats.documents.word import read_word
from aligncombo.formats.files import name_of, read_lines
from aligncombo.formats.opening import first_bytes
from aligncombo.storage.files import PathLike, suffix_of

__all__ = ["Chars", "Prose", "from_plain", "line_spans", "read_prose"]

_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_OTHERS = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file",
    b"{\\rt": "an RTF file",
    b"PAR1": "a Parquet file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
}


def read_prose(path: PathLike, encoding: str | None = None, *, wording_only: bool = False) -> Prose:
    """Read a file, or raise an `AligncomboError` that names it.

    `wording_only` leaves out what nobody wrote as a sentence: addresses, automatic numbers, the
    calls of notes, front matter and unread parts.
    """
    start, suffix = first_bytes(path), suffix_of(path)
    drafts: Iterable[Draft]
    if start == b"PK\x03\x04":
        drafts = read_word(path)
    elif start == b"%PDF" or (start and str(path).lower().endswith(".pdf")):
        drafts = read_pdf(path)
    elif other := next((what for sign, what in _OTHERS.items() if start.startswith(sign)), None):
        raise AligncomboError(
            f"{path}: {other}, not plain text, Markdown, HTML, PDF or an unlocked .docx; "
            "save it as one of those"
        )
    else:
        text = "\n".join(line for _, line in read_lines(path, encoding))
        if suffix in (".md", ".markdown"):
            drafts = read_markdown(text, name_of(path))
        elif suffix in (".html", ".htm", ".xhtml") or _HTML.match(text):
            drafts = read_html(text)
        else:
            return from_plain(text)
    return with_typed_headings(assemble(drafts, wording_only))
