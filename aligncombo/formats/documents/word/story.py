"""Walks one flow of paragraphs and tables: the body, a note, a header or a text box."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from aligncombo.core.blocks import Part
from aligncombo.formats.documents.drafts import (
    PLAIN,
    Draft,
    Grid,
    Run,
    Slot,
    Style,
    call,
    checkbox,
    checksum,
    unread,
    whole_number,
)
from aligncombo.formats.documents.numerals import numeral
from aligncombo.formats.documents.symbols import as_seen
from aligncombo.formats.documents.word.equations import linear
from aligncombo.formats.documents.word.fields import Field, address
from aligncombo.formats.documents.word.numbering import Numbering
from aligncombo.formats.documents.word.objects import describe, outside_boxes
from aligncombo.formats.documents.word.package import Element, Package, children, is_on, value
from aligncombo.formats.documents.word.styles import Styles

_CHARACTERS = dict.fromkeys(("tab", "ptab", "br", "cr"), " ") | {"noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "delText", "delInstrText", "tblGrid", "tblPrEx", "fldData"}
_OBJECTS = {"drawing", "pict", "object", "altChunk", "contentPart", "subDoc"}


@dataclass
class Shared:
    """What all the stories of a document have in common."""

    package: Package
    styles: Styles
    numbering: Numbering
    series: dict[str, tuple[str, Iterator[int]]]
    """How footnotes and endnotes are numbered, and their next numbers."""
    called: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """For each kind of note, the label of each id, in the order of their calls."""


class Story:
    """Reads as if tracked changes were accepted. `source` is the archive's part that it is in."""

    def __init__(self, shared: Shared, source: str, part: Part, slot: Slot | None = None) -> None:
        self._shared, self._source, self._part, self._slot = shared, source, part, slot
        self._drafts: list[Draft] = []
        self._runs: list[Run] = []
        self._anchored: list[Draft] = []
        """The pictures and text boxes of the open paragraph, which come after it."""
        self._fields: list[Field] = []
        self._paragraph_style = self._link = ""

    def read(self, element: Element) -> list[Draft]:
        self._within(element)
        self._close(Draft())
        return self._drafts

    def _within(self, element: Element) -> None:
        for child in _content(element):
            match child.tag:
                case "p":
                    self._paragraph(child)
                case "r":
                    self._run(child)
                case "tbl":
                    self._table(child)
                case "hyperlink":
                    relation = self._shared.package.relations(self._source).get(child.get("r-id"))
                    self._link = address(relation.target if relation else "", child.get("anchor"))
                    self._within(child)
                    self._link = ""
                case "fldSimple":
                    self._fields.append(Field(child.get("instr", "")))
                    self._field("separate")
                    self._within(child)
                    self._field("end")
                case "sdt" if (box := child.find("sdtPr/checkbox")) is not None:
                    self._checkbox(child, is_on(box.find("checked")))
                case "oMath" | "oMathPara":
                    self._write(linear(child))
                case tag if tag in _OBJECTS:
                    self._object(child)
                    if tag == "altChunk":
                        self._close(Draft())
                case _:
                    self._within(child)

    def _paragraph(self, element: Element) -> None:
        properties = element.find("pPr")
        own = self._shared.styles.paragraph(properties)
        self._paragraph_style = own.style
        self._within(element)
        # A field that never ends must not swallow the rest of the document.
        self._fields = [own for own in self._fields if own.is_in_result and own.shown is None]
        if children(properties, "rPr/del") or children(properties, "rPr/moveFrom"):
            return  # Its end was deleted, so it runs on into the next.
        if not self._runs and any(map(is_on, children(properties, "rPr/vanish"))):
            return
        depth, label = self._shared.numbering.next(own)
        if own.heading:
            self._close(Draft("heading", own.heading, label=label))
        elif depth:
            self._close(Draft("item", depth, label=label))
        else:
            self._close(Draft("code" if own.is_code else "paragraph"))

    def _close(self, draft: Draft) -> None:
        draft.part, draft.slot, draft.runs = self._part, self._slot, self._runs
        self._drafts += [draft] if draft.runs or draft.label else []
        self._drafts += self._anchored
        self._runs, self._anchored = [], []

    def _table(self, element: Element) -> None:
        self._close(Draft())
        grid, above = Grid(self._slot), dict[int, Slot]()
        for row in _nearest(element, "tr"):
            if children(row, "trPr/del"):
                continue
            grid.next_row(whole_number(value(row, "trPr/gridBefore")))
            is_header = is_on(row.find("trPr/tblHeader"))
            for cell in _nearest(row, "tc"):
                if children(cell, "tcPr/cellDel"):
                    continue
                slot = grid.next_cell(is_header, 1, whole_number(value(cell, "tcPr/gridSpan"), 1))
                merges = children(cell, "tcPr/vMerge")
                if merges and merges[0].get("val") != "restart" and slot.column in above:
                    above[slot.column].rows += 1
                else:
                    above[slot.column] = slot
                self._slot = slot
                self._within(cell)
                self._close(Draft())
        self._slot = grid.outer

    def _run(self, element: Element) -> None:
        style, font, is_hidden = self._shared.styles.run(element.find("rPr"), self._paragraph_style)
        for child in _content(element):
            match child.tag:
                case "fldChar":
                    if child.get("fldCharType") == "begin":
                        self._fields.append(Field(form=child.find("ffData")))
                    self._field(child.get("fldCharType"))
                case "instrText" if self._fields:
                    self._fields[-1].instruction += child.text or ""
                case "commentReference":
                    self._shared.called["comment"][child.get("id")] = ""
                case _ if is_hidden:
                    pass
                case "t":
                    text = child.text or ""
                    self._write(as_seen(text, font) if font else text, style)
                case "sym":
                    sign = chr(int(child.get("char", "20"), 16))
                    self._write(as_seen(sign, child.get("font", "Symbol")), style)
                case "footnoteReference" | "endnoteReference":
                    self._call(child.tag.removesuffix("Reference"), child)
                case tag if tag in _CHARACTERS:
                    self._write(_CHARACTERS[tag])
                case tag if tag in _OBJECTS:
                    self._object(child)
                case "ruby":
                    self._within(child)
                case "oMath" | "oMathPara":
                    self._write(linear(child))
                case tag if content := "".join(child.itertext()).strip():
                    self._anchored.append(unread(tag, checksum(content), self._part, self._slot))

    def _write(self, text: str, style: Style = PLAIN) -> None:
        if all(own.is_in_result and own.shown is None for own in self._fields):
            self._runs.append((text, self._linked(style)))

    def _linked(self, style: Style) -> Style:
        link = next((own.link for own in self._fields if own.link), self._link)
        return style._replace(link=link) if link else style

    def _field(self, step: str) -> None:
        if step == "begin" or not self._fields:
            return
        if not self._fields[-1].is_in_result:
            self._fields[-1].begin_result()
        if step == "end" and (shown := self._fields.pop().shown):
            self._write(shown)

    def _checkbox(self, control: Element, is_checked: bool) -> None:
        """Its content is the sign of its state, but some writers leave that out."""
        if control.find(".//t") is None and control.find(".//sym") is None:
            self._write(checkbox(is_checked))
        self._within(control)

    def _call(self, kind: str, reference: Element) -> None:
        labels, (series, numbers) = self._shared.called[kind], self._shared.series[kind]
        if reference.get("customMarkFollows") in ("1", "true", "on"):
            labels[reference.get("id")] = ""
        else:
            labels[reference.get("id")] = label = numeral(next(numbers), series)
            self._runs.append(call(label))

    def _object(self, element: Element) -> None:
        if found := describe(element, self._shared.package, self._source):
            self._anchored.append(unread(*found, self._part, self._slot, self._linked(PLAIN)))
        part: Part = "text box" if self._part == "body" else self._part
        for box in outside_boxes(element):
            if box.tag == "txbxContent":
                self._anchored += Story(self._shared, self._source, part, self._slot).read(box)


def _content(element: Element) -> Iterator[Element]:
    """The children that may show something. Of alternatives for the same thing, the first."""
    for child in element:
        tag = child.tag
        if tag == "AlternateContent":
            for choice in child[:1]:
                yield from _content(choice)
        elif isinstance(tag, str) and tag not in _UNSEEN and not tag.endswith("Pr"):
            yield child


def _nearest(element: Element, tag: str) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls."""
    for child in _content(element):
        yield from [child] if child.tag == tag else _nearest(child, tag)
