"""HTML, from the events of lxml's parser, so that no depth of tags is too great."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from aligncombo.core.blocks import Kind, Part
from aligncombo.formats.documents import css
from aligncombo.formats.documents.drafts import (
    PLAIN,
    Draft,
    Grid,
    Slot,
    Style,
    checkbox,
    checksum,
    unread,
    whole_number,
)
from aligncombo.formats.documents.numerals import numeral

Attributes = Mapping[str, str]
BLOCKS = set(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol "
    "option p pre section summary table td textarea th title tr ul".split()
)
_UNSEEN = {"script", "style", "template"}
_STYLES = dict.fromkeys(("s", "del", "strike"), "line-through")
_STYLES |= {"sup": "vertical-align:super", "sub": "vertical-align:sub"}
_EMBEDDED = {"img": "image", "iframe": "frame", "embed": "object", "area": "image area"}
_EMBEDDED |= {tag: tag for tag in ("object", "video", "audio", "source", "track", "frame")}
_EMBEDDED |= {tag: tag for tag in ("meter", "progress")}
_SOURCES = ("src", "data", "href", "srcset", "srcdoc", "poster", "value")
_DRAWN = {"svg": "drawing", "math": "equation"}
_EARLY_END = re.compile(r"</(body|html)\s*>", re.I)
"""Browsers show what follows these, and the parser does not."""


@dataclass
class _List:
    attributes: Attributes
    series: str | None
    """None for bullets."""
    items: list[tuple[Draft, str | None]] = field(default_factory=list)

    def number_items(self) -> None:
        step = -1 if "reversed" in self.attributes else 1
        number = whole_number(self.attributes.get("start"), 1 if step > 0 else len(self.items))
        for item, value in self.items:
            number = whole_number(value, number)
            item.label = f"{numeral(number, self.series)}." if self.series else ""
            number += step


class _Within(NamedTuple):
    """What an element hands down to its content."""

    attributes: Attributes
    style: Style = PLAIN
    kind: Kind = "paragraph"
    level: int = 0
    part: Part = "body"
    is_unseen: bool = False
    depth: int = 0
    listing: _List | None = None
    grid: Grid | None = None
    slot: Slot | None = None
    is_head: bool = False
    written_before: int = 0


class _Reader:
    def __init__(self, rules: css.Rules) -> None:
        self._rules = rules
        self._drafts: list[Draft] = []
        self._open: Draft | None = None
        self._waiting: Draft | None = None
        """An item or a note that has no words yet, which its first paragraph will fill."""
        self._stack = [_Within({})]
        self._written = 0
        self._drawn: list[str] = []
        self._drawn_depth = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._drawn_depth or tag in _DRAWN:
            self._drawn_depth += 1
            self._drawn.append(f"<{tag} {sorted(attributes.items())}")
        within = self._entered(tag, attributes)
        self._stack.append(within)
        if within.is_unseen:
            return
        if tag in BLOCKS:
            self._open = None
        if tag == "li" or "data-note" in attributes:
            self._waiting = self._new("item" if tag == "li" else "paragraph")
            if tag != "li":
                self._waiting.label = f"[{attributes['data-note']}]"
            elif within.listing:
                within.listing.items.append((self._waiting, attributes.get("value")))
        elif tag == "br":
            self.data("\n")
        elif tag in _EMBEDDED or (tag == "input" and attributes.get("type") == "image"):
            self._embed(_EMBEDDED.get(tag, "image"), attributes)
        elif tag == "input":
            self._extra(_shown_in(attributes))
        elif tag == "option" and "selected" in attributes:
            self._extra(checkbox(True))
        elif tag == "form" and attributes.get("action"):
            self._extra(f"<{attributes['action']}>")
        elif tag == "base" or attributes.get("http-equiv", "").lower() == "refresh":
            address = attributes.get("href") or attributes.get("content", "")
            self._drafts.append(Draft("code", part="front matter", runs=[(address, PLAIN)]))

    def _entered(self, tag: str, attributes: Attributes) -> _Within:
        outer = self._stack[-1]
        declarations = [*self._rules.of(tag, attributes), _STYLES.get(tag, "")]
        style = css.styled(outer.style, declarations)
        if "hidden" in attributes:
            style = style._replace(hidden=True)
        if tag == "a":
            style = style._replace(link=attributes.get("href", "").strip())
        if tag in ("code", "kbd", "samp", "tt") and outer.kind != "code":
            style = style._replace(code=True)
        if "data-call" in attributes:
            style = Style(extra="call")
        own = outer._replace(attributes=attributes, style=style, written_before=self._written)
        match tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                return own._replace(kind="heading", level=int(tag[1]))
            case "pre":
                return own._replace(kind="code", level=0)
            case "title" if not self._drawn_depth:
                return own._replace(part="front matter")
            case "ol" | "ul" | "menu":
                series = css.series(declarations) or attributes.get("type", "1")
                listing = _List(attributes, series if tag == "ol" else None)
                return own._replace(listing=listing, depth=own.depth + 1)
            case "li":
                return own._replace(kind="paragraph", level=max(own.depth, 1))
            case "table":
                return own._replace(grid=Grid(own.slot), is_head=False)
            case "thead":
                return own._replace(is_head=True)
            case "tr" if own.grid:
                own.grid.next_row()
            case "td" | "th" if own.grid:
                size = (whole_number(attributes.get(name), 1) for name in ("rowspan", "colspan"))
                return own._replace(slot=own.grid.next_cell(tag == "th" or own.is_head, *size))
        if "data-note" in attributes:
            return own._replace(part="note")
        return own._replace(is_unseen=True) if tag in _UNSEEN or tag == "svg" else own

    def end(self, tag: str) -> None:
        within = self._stack[-1]
        if self._drawn_depth:
            self._drawn_depth -= 1
            self._drawn.append(">")
            if not self._drawn_depth:
                self._unread(_DRAWN.get(tag, "drawing"), *self._drawn)
                self._drawn = []
        if tag == "a" and within.style.link and self._written == within.written_before:
            self._extra(within.style.link)
        if len(self._stack) > 1:
            self._stack.pop()
        if title := within.attributes.get("title"):
            self._extra(f"({title})")
        if tag in ("ol", "ul", "menu") and within.listing:
            within.listing.number_items()
        if tag == "li" or "data-note" in within.attributes:
            self._waiting = None
        if tag in BLOCKS and not within.is_unseen:
            self._open = None

    def data(self, text: str) -> None:
        within = self._stack[-1]
        if self._drawn_depth and text.strip():
            self._drawn.append(" ".join(text.split()))
        for number, line in enumerate(text.split("\n") if within.kind == "code" else [text]):
            if number:
                self._open = None
            self._write(line, within.style)

    def _write(self, text: str, style: Style) -> None:
        within = self._stack[-1]
        if within.is_unseen or not (self._open or text.strip() or within.kind == "code"):
            return
        if not self._open:
            waiting, self._waiting = self._waiting, None
            if waiting and within.kind != "code" and waiting.slot is within.slot:
                self._open = waiting
                if within.kind == "heading":
                    waiting.kind, waiting.level = within.kind, within.level
            else:
                self._open = self._new(within.kind)
        self._open.runs.append((text, style))
        self._written += bool(text.strip())

    def _new(self, kind: Kind) -> Draft:
        within = self._stack[-1]
        self._drafts.append(Draft(kind, within.level, within.part, within.slot))
        return self._drafts[-1]

    def _extra(self, text: str) -> None:
        if text:
            self._write(f" {text} ", self._stack[-1].style._replace(extra="other"))

    def _embed(self, what: str, attributes: Attributes) -> None:
        sources = [attributes[name] for name in _SOURCES if name in attributes]
        source = sources[0] if sources and len(sources[0]) < 200 else ""
        words = attributes.get("alt", "").strip()
        self._unread(f"{what} {source} {words and f'“{words}”'}", *sources)

    def _unread(self, name: str, *contents: str) -> None:
        within = self._stack[-1]
        digest = checksum(*contents)
        self._drafts.append(unread(name, digest, within.part, within.slot, within.style))
        self._written += 1

    def close(self) -> list[Draft]:
        if self._rules.others:
            self._drafts.append(unread("style rules", checksum(*self._rules.others)))
        return self._drafts


def _shown_in(field: Attributes) -> str:
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return checkbox("checked" in field)
    return "" if kind == "hidden" else field.get("value") or field.get("placeholder", "")


def read_html(html: str) -> list[Draft]:
    from lxml import etree

    parser = etree.HTMLParser(target=_Reader(css.Rules(html)), encoding="utf-8", huge_tree=True)
    html = _EARLY_END.sub("", html)
    return etree.fromstring(html.encode(), parser) if html.strip() else []
