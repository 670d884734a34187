"""XLIFF 1.2 and 2: each segment's `<source>` and `<target>`."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from aligncombo.core.records import Record
from aligncombo.formats.files import Input
from aligncombo.formats.xml_units import children, elements, has_root, name_of, pair_of, translated

_UNITS = ("trans-unit", "unit")
_LANGUAGE_KEYS = {"file": ("source-language", "target-language"), "xliff": ("srcLang", "trgLang")}


def detect(source: Input) -> bool:
    return has_root(source, "xliff")


def read(source: Input, base: int) -> Iterator[Record]:
    return translated(_pairs(source))


def _pairs(source: Input) -> Iterator[Record | str]:
    langs = ["", ""]
    for element, origin in elements(source, _UNITS):
        keys = _LANGUAGE_KEYS.get(name_of(element))
        if keys and keys[0] in element.attrib:
            langs = [element.get(key, "") for key in keys]
        if name_of(element) not in _UNITS:
            continue
        segments = _segments(element)
        for number, (ours, theirs) in enumerate(segments, 1):
            name = element.get("id", "") + (f":{number}" if len(segments) > 1 else "")
            if ours is None or theirs is None or not (len(theirs) or (theirs.text or "").strip()):
                yield origin
            else:
                yield pair_of(name, ours, theirs, origin, langs)


def _first(element: Element, name: str) -> Element | None:
    return next(iter(children(element, name)), None)


def _segments(unit: Element) -> list[tuple[Element | None, Element | None]]:
    ours, theirs = _marked(_first(unit, "seg-source")), _marked(_first(unit, "target"))
    if ours and theirs:
        return [(segment, theirs.get(key)) for key, segment in ours.items()]
    holders = children(unit, "segment") or [unit]
    return [(_first(holder, "source"), _first(holder, "target")) for holder in holders]


def _marked(side: Element | None) -> dict[str | None, Element]:
    """Version 1.2 marks the sentences inside a unit."""
    inside = () if side is None else side.iter()
    return {own.get("mid"): own for own in inside if own.get("mtype") == "seg"}
