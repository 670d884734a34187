"""The parts of a .docx archive, and what they refer to."""

import posixpath
import zipfile
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

Element = Any
"""One of lxml's. `Package.xml` takes the namespaces off all names."""


class Relation(NamedTuple):
    kind: str
    target: str
    is_external: bool


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}
        self.relations = cache(self._relations)

    def has(self, part: str) -> bool:
        return part.lower() in self._names

    def bytes(self, part: str) -> bytes:
        return self._archive.read(self._names[part.lower()])

    def xml(self, part: str) -> Element:
        """Without namespaces, a strict file reads like any other. A relation's id is `r-NAME`."""
        from lxml import etree

        parser = etree.XMLParser(
            resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True
        )
        root = etree.fromstring(self.bytes(part), parser)
        for element in root.iter("{*}*"):
            element.tag = element.tag.rpartition("}")[2]
            if attributes := element.items():
                element.attrib.clear()
                for name, value in attributes:
                    element.set(_short(name), value)
        return root

    def _relations(self, part: str) -> dict[str, Relation]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for own in self.xml(listing) if self.has(listing) else ():
            target, is_external = own.get("Target", ""), own.get("TargetMode") == "External"
            if not is_external and not target.startswith("#"):
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]
            kind = own.get("Type", "").rpartition("/")[2]
            found[own.get("Id")] = Relation(kind, target, is_external)
        return found

    def related(self, part: str, kind: str) -> str | None:
        return next((own.target for own in self.relations(part).values() if own.kind == kind), None)

    def related_xml(self, part: str, kind: str) -> Element | None:
        target = self.related(part, kind)
        return self.xml(target) if target else None


@cache
def _short(name: str) -> str:
    space, _, own = name.rpartition("}")
    return f"r-{own}" if space.endswith("/relationships") else own


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `val` of a descendant."""
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off")


def children(element: Element | None, tag: str) -> list[Element]:
    return [] if element is None else element.findall(tag)
