"""A paragraph's and a run's properties, through the styles that they inherit."""

import re
from functools import cache
from typing import NamedTuple

from aligncombo.formats.documents.drafts import Style, whole_number
from aligncombo.formats.documents.symbols import is_symbolic
from aligncombo.formats.documents.word.package import Element, children, is_on, value

_HEADING = re.compile(r"heading (\d)|title")
_CODE = {"html preformatted", "preformatted text", "source code", "code", "macro"}
_RAISED_FROM = 4
"""In half points. Less than this only straightens a line."""
Settings = dict[str, str]


class Paragraph(NamedTuple):
    style: str
    heading: int
    is_code: bool
    list_id: str
    list_level: int | None


class Look(NamedTuple):
    style: Style
    symbol_font: str
    is_hidden: bool


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {own.get("styleId"): own for own in children(root, "style")}
        usual = children(root, "style[@type='paragraph'][@default]")
        self._usual = usual[0].get("styleId") if usual else ""
        defaults = children(root, "docDefaults/rPrDefault/rPr")
        self._defaults = _settings(defaults[0]) if defaults else {}
        self._inherited = cache(self._inherit)

    def _inherit(self, name: str, which: str) -> Settings:
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value(style, "basedOn")
        found: Settings = {}
        for style in reversed(chain):
            title = value(style, "name").lower()
            if heading := _HEADING.fullmatch(title):
                found["outlineLvl"] = str(int(heading[1] or 1) - 1)
            if title in _CODE:
                found["code"] = "1"
            found |= _settings(style.find(which))
        return found

    def paragraph(self, properties: Element | None) -> Paragraph:
        name = value(properties, "pStyle", self._usual)
        found = self._inherited(name, "pPr") | _settings(properties)
        heading = (whole_number(found.get("outlineLvl"), 9) + 1) % 10
        level = whole_number(found["ilvl"]) if "ilvl" in found else None
        return Paragraph(name, heading, "code" in found, found.get("numId", "0"), level)

    def run(self, properties: Element | None, paragraph_style: str) -> Look:
        found = self._defaults | self._inherited(paragraph_style, "rPr")
        if properties is not None:
            found |= self._inherited(value(properties, "rStyle"), "rPr") | _settings(properties)
        style = Style(struck=bool(found.get("strike") or found.get("dstrike")))
        align, position = found.get("vertAlign"), whole_number(found.get("position"))
        if align == "superscript" or position >= _RAISED_FROM:
            style = style._replace(shift="raised")
        elif align == "subscript" or position <= -_RAISED_FROM:
            style = style._replace(shift="lowered")
        font = found.get("font", "")
        return Look(style, font if is_symbolic(font) else "", bool(found.get("vanish")))


def _settings(properties: Element | None) -> Settings:
    found = {}
    for own in () if properties is None else properties:
        match own.tag:
            case "strike" | "dstrike" | "vanish":
                found[own.tag] = "1" * is_on(own)
            case "vertAlign" | "position" | "outlineLvl" | "numId" | "ilvl":
                found[own.tag] = own.get("val", "")
            case "numPr":
                found |= _settings(own)
            case "rFonts" if font := own.get("asciiTheme") or own.get("ascii") or own.get("hAnsi"):
                found["font"] = font
    return found
