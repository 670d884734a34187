"""Names and checksums for what is not text: pictures, charts, shapes and embedded files."""

from collections.abc import Iterator

from aligncombo.formats.documents.drafts import checksum
from aligncombo.formats.documents.word.package import Element, Package

_NAMES = {
    "OLEObject": "embedded object",
    "altChunk": "embedded document",
    "chart": "chart",
    "relIds": "diagram",
    "blip": "image",
    "imagedata": "image",
}
_SHOWING = {"prstGeom": ("prst",), "textpath": ("string",), "srcRect": tuple("ltrb")}
_SHOWING |= {"xfrm": ("rot", "flipH", "flipV"), "pt": ("x", "y")}
"""The attributes that say what a drawing shows. Each save may rewrite the others."""


def outside_boxes(element: Element) -> Iterator[Element]:
    """The element and all within it, but for what its text boxes hold."""
    yield element
    if element.tag != "txbxContent":
        for child in element:
            yield from outside_boxes(child)


def describe(element: Element, package: Package, part: str) -> tuple[str, str] | None:
    """None for a mere frame round a text box."""
    inner = list(outside_boxes(element))
    tags = {own.tag for own in inner}
    name = next((name for tag, name in _NAMES.items() if tag in tags), None)
    words = " ".join(
        dict.fromkeys(filter(None, (own.get(key) for own in inner for key in ("descr", "alt"))))
    )
    contents: list[bytes | str] = []
    for own in inner:
        shown = (own.get(key, "0") for key in _SHOWING.get(own.tag, ()))
        contents += [text for text in shown if text not in ("0", "rect", "false")]
        contents += [own.text.strip()] if own.tag in ("t", "v") and own.text else []
        for key, reference in own.items():
            if key.startswith("r-") and reference:
                contents += _referred(package, part, reference)
    if "txbxContent" in tags and not (name or contents or words):
        return None
    return f"{name or 'drawing'} {words and f'“{words}”'}", checksum(*contents)


def _referred(package: Package, part: str, reference: str) -> list[bytes | str]:
    relation = package.relations(part).get(reference)
    if relation is None or relation.is_external or not package.has(relation.target):
        return [relation.target if relation else "missing"]
    if relation.kind not in ("chart", "diagramData"):
        is_styling = relation.kind in ("diagramColors", "diagramQuickStyle", "diagramLayout")
        return [] if is_styling else [package.bytes(relation.target)]
    # Their XML is rewritten by each save, so only the type, the words and the figures count.
    root = package.xml(relation.target)
    kinds = [own.tag for own in root.iter("*") if own.tag.endswith("Chart")]
    return [*kinds, *(own.text or "" for own in root.iter("t", "v"))]
