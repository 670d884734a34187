"""One side of a difference as HTML: its edits, links, and struck and raised words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from aligncombo.core.blocks import Mark
from aligncombo.documents.differences import Difference, Revision
from aligncombo.report.diff_pieces import Piece, document_of, is_pointed, pieces

_SAFE_ADDRESS = re.compile(r"(https?://|mailto:)", re.I)
_TAGS = {"struck": "s", "raised": "sup", "lowered": "sub", "call": "sup", "code": "code"}


def words(revision: Revision, difference: Difference, side: int) -> Markup:
    places = difference.target_places if side else difference.source_places
    if not places:
        return Markup()
    document = document_of(revision, side)
    block, label = document.block_at(places[0]), document.sentences[places[0]].label
    if block.kind == "unread":
        return Markup("{} <small>{}</small>").format(block.name, block.checksum)
    own, marks = pieces(difference, "target" if side else "source"), document.marks(places)
    spans = [edit.target_chars if side else edit.source_chars for edit in difference.edits]
    is_lone = not (difference.source and difference.target)
    # A mark's signs, such as a link's address, are drawn only where they are news.
    spelled = [
        mark
        for mark in marks
        if (is_lone and mark.kind == "link") or any(_meets_signs(mark, span) for span in spans)
    ]

    def drawn(start: int, end: int) -> Markup:
        return Markup().join(
            _edited(piece, side, Markup().join(_marked(text, at, marks, spelled)))
            for piece, text, at in _within(own, start, end)
        )

    length = sum(len(piece.text) for piece in own)
    number = Markup('<span class="number">{}</span>').format(drawn(0, len(label) + 1))
    return number + drawn(len(label) + 1, length) if label else drawn(0, length)


def _meets_signs(mark: Mark, span: tuple[int, int] | None) -> bool:
    return span is not None and span[0] < mark.chars[1] and mark.words[1] < span[1]


def _within(own: Sequence[Piece], start: int, end: int) -> Iterator[tuple[Piece, str, int]]:
    """Each piece's text between these characters, and where that begins."""
    at = 0
    for piece in own:
        if text := piece.text[max(0, start - at) : max(0, end - at)]:
            yield piece, text, max(at, start)
        at += len(piece.text)


def _edited(piece: Piece, side: int, inner: Markup) -> Markup:
    if not (edit := piece.edit) or not inner:
        return inner
    looks = [piece.weight]
    looks += ["pointed"] if piece.weight == "changed" and is_pointed(edit) else []
    looks += [] if edit.target_text else ["cut"]
    title = f"{edit.kind}: {int(100 * edit.same_meaning)}% likely to mean the same"
    element = Markup('<{0} class="{1}" data-edit="{2}" data-kind="{3}" title="{4}">{5}</{0}>')
    tag = "ins" if side else "del"
    return element.format(tag, " ".join(looks), piece.number, edit.kind, title, inner)


def _marked(text: str, at: int, marks: Sequence[Mark], spelled: Sequence[Mark]) -> Iterator[str]:
    cuts = {cut for mark in marks for cut in (*mark.chars, *mark.words) if 0 < cut - at < len(text)}
    for start, end in pairwise([at, *sorted(cuts), at + len(text)]):
        drawn = text[start - at : end - at]
        for mark in reversed(marks):
            if mark.words[0] <= start < mark.words[1]:
                drawn = _styled(drawn, mark, mark in spelled)
            elif mark.chars[0] <= start < mark.chars[1]:
                if mark.kind != "link" or mark not in spelled:
                    break
                drawn = Markup('<span class="address">{}</span>').format(drawn)
        else:
            yield drawn


def _styled(text: str, mark: Mark, is_news: bool) -> str:
    if mark.kind == "link" and _SAFE_ADDRESS.match(mark.address):
        link = Markup('<a href="{0}" title="{0}" rel="noreferrer">{1}</a>')
        return link.format(mark.address, text)
    if mark.kind == "link":
        return Markup('<u title="{}">{}</u>').format(mark.address, text)
    element = '<{0} class="changed pointed">{1}</{0}>' if is_news else "<{0}>{1}</{0}>"
    return Markup(element).format(_TAGS[mark.kind], text)
