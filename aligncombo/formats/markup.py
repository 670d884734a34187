"""The paragraphs that a reader sees in HTML, Markdown and Word files."""

import re
from collections.abc import Iterator

from aligncombo.core.errors import AligncomboError
from aligncombo.formats.office import DAMAGED, MAX_DOCUMENT, check_size
from aligncombo.storage.files import PathLike

_UNSEEN = {"script", "style", "template", "title", "svg"}
_BLOCKS = set(
    "address article aside blockquote body button caption dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary "
    "table td th tr ul".split()
)
_FRONT_MATTER = re.compile(r"\A---\n\w[\w-]*:.*?\n---\n", re.S)


class _Visible:
    """Takes the parser's events, so that no depth of tags is too great. It keeps lines of text."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._unseen = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._pass(tag, 1)

    def end(self, tag: str) -> None:
        self._pass(tag, -1)

    def _pass(self, tag: str, step: int) -> None:
        self._unseen += step * (tag in _UNSEEN)
        self._preformatted += step * (tag == "pre")
        self._parts.append("\n" if tag in _BLOCKS else " " if tag == "br" else "")

    def data(self, text: str) -> None:
        if not self._unseen:
            self._parts.append(text if self._preformatted else text.replace("\n", " "))

    def close(self) -> list[str]:
        return "".join(self._parts).split("\n")


def html_paragraphs(html: str) -> list[str]:
    from lxml import etree

    parser = etree.HTMLParser(target=_Visible(), encoding="utf-8", huge_tree=True)
    return etree.fromstring(html.encode(), parser) if html.strip() else []


def markdown_paragraphs(markdown: str) -> list[str]:
    from markdown_it import MarkdownIt

    renderer = MarkdownIt().enable(["table", "strikethrough"])
    return html_paragraphs(renderer.render(_FRONT_MATTER.sub("", markdown)))


def docx_paragraphs(path: PathLike) -> Iterator[str]:
    """The body and its tables, as they read with tracked changes accepted."""
    import docx
    from docx.opc.exceptions import OpcError

    try:
        check_size(path, MAX_DOCUMENT)
        body = docx.Document(str(path)).element.body
    except (OpcError, *DAMAGED):
        raise AligncomboError(
            f"{path}: not a Word document, or a damaged one; save it as .docx"
        ) from None
    # Word stores each text box twice, the second time as a fallback.
    for paragraph in body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"):
        runs = paragraph.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]")
        yield "".join(
            run.text for run in runs if next(run.iterancestors(paragraph.tag)) is paragraph
        )
