"""What TMX and XLIFF share: XML that is read as it comes, and segments with inline tags."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers import expat
from xml.sax.saxutils import escape

from aligncombo.core.errors import warn
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.formats.files import Input

_BEFORE_ROOT = re.compile(r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+", re.S)


def has_root(source: Input, name: str) -> bool:
    if not source.sample or not source.sample[0].lstrip().startswith("<"):
        return False
    head = "\n".join(line[:5000] for line in source.sample)
    before = _BEFORE_ROOT.match(head)
    return bool(re.match(rf"<(?:\w+:)?{name}[\s>]", head[before.end() if before else 0 :]))


def name_of(element: Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2]


def children(element: Element, name: str) -> list[Element]:
    return [child for child in element if name_of(child) == name]


def elements(source: Input, units: tuple[str, ...]) -> Iterator[tuple[Element, str]]:
    """Each element as it opens, with its place. The `units` come whole, and then leave memory."""
    parser: Any = XMLPullParser(("start", "end"))
    parents: list[tuple[Element, int]] = []
    skipped = 0
    try:
        for number, line in source:
            # XML allows nothing before its declaration, not even blank lines.
            skipped += number == skipped + 1 and not line.strip()
            if number > skipped:
                parser.feed((line.lstrip() if number == skipped + 1 else line) + "\n")
            for event, element in parser.read_events():
                if event == "start":
                    parents.append((element, number))
                    if name_of(element) not in units:
                        yield element, source.at(number)
                    continue
                _, first_line = parents.pop()
                if name_of(element) in units and parents:
                    yield element, source.at(first_line)
                    parents[-1][0].remove(element)
        parser.close()
    except ParseError as error:
        line_number, column = error.position
        raise source.error(
            line_number + skipped,
            f"broken XML at column {column + 1}: {expat.ErrorString(error.code)}; "
            "close each tag, and write & as &amp; and < as &lt;",
        ) from None


def pair_of(name: str, source: Element, target: Element, origin: str, langs: list[str]) -> Record:
    """If a side has inline tags, both stay XML. Otherwise they are plain text."""
    try:
        is_xml = len(source) or len(target)
        ours, theirs = (_content(side) if is_xml else side.text or "" for side in (source, target))
    except RecursionError:
        return Record(name, "", "", Row(origin, problem="the tags are nested too deeply"))
    codes = [re.split("[-_]", lang.lower())[0] for lang in langs]
    is_declared = all(re.fullmatch("[a-z]{2,3}", code) for code in codes) and codes[0] != codes[1]
    return Record(
        name, ours, theirs, Row(origin), languages=",".join(codes) if is_declared else None
    )


def _content(element: Element) -> str:
    pieces = [escape(element.text or "")]
    for child in element:
        name, inner = name_of(child), _content(child)
        attributes = "".join(
            f' {key.rpartition("}")[2]}="{escape(value, {chr(34): "&quot;"})}"'
            for key, value in child.attrib.items()
        )
        pieces.append(
            f"<{name}{attributes}>{inner}</{name}>" if inner else f"<{name}{attributes}/>"
        )
        pieces.append(escape(child.tail or ""))
    return "".join(pieces)


def translated(found: Iterator[Record | str]) -> Iterator[Record]:
    """The records, and a warning for the places among them: the units that have no translation."""
    first, count = "", 0
    for item in found:
        if isinstance(item, Record):
            yield item
        else:
            first, count = first or item, count + 1
    if count:
        warn(f"{first}: units with no translation are left out ({count:,} in all)")
