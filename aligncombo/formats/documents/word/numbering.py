"""Counts the items of lists as Word does, since the file holds no numbers."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from aligncombo.formats.documents.drafts import whole_number
from aligncombo.formats.documents.numerals import numeral
from aligncombo.formats.documents.symbols import as_seen, is_symbolic
from aligncombo.formats.documents.word.package import Element, children, is_on, value
from aligncombo.formats.documents.word.styles import Paragraph

SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
SERIES["decimalZero"] = "01"
_TELLING_BULLETS = set("☐☑☒✓✔✗✘")


class _List(NamedTuple):
    """Lists with the same `definition` count on from each other, unless one restarts."""

    definition: str
    levels: dict[int, Element]
    restarts: dict[int, int]


class Numbering:
    def __init__(self, root: Element | None) -> None:
        self._lists = {own.get("numId"): own for own in children(root, "num")}
        definitions = children(root, "abstractNum")
        self._definitions = {own.get("abstractNumId"): own for own in definitions}
        self._by_style = {value(own, "styleLink"): own for own in definitions}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._list = cache(self._find)

    def _find(self, list_id: str) -> _List | None:
        own = self._lists.get(list_id)
        definition = self._definitions.get(value(own, "abstractNumId"))
        if style := value(definition, "numStyleLink"):
            definition = self._by_style.get(style)
        if definition is None:
            return None
        levels = [*children(definition, "lvl"), *children(own, "lvlOverride/lvl")]
        restarts = {
            whole_number(override.get("ilvl")): whole_number(value(override, "startOverride"))
            for override in children(own, "lvlOverride[startOverride]")
        }
        by_depth = {whole_number(level.get("ilvl")): level for level in levels}
        return _List(definition.get("abstractNumId"), by_depth, restarts)

    def next(self, paragraph: Paragraph) -> tuple[int, str]:
        """The paragraph's depth, from 1, and its number. The depth is 0 outside a list."""
        if not (found := self._list(paragraph.list_id)):
            return 0, ""
        levels, counts, depth = found.levels, self._counts[found.definition], paragraph.list_level
        if depth is None:
            styled = (k for k, own in levels.items() if value(own, "pStyle") == paragraph.style)
            depth = next(styled, 0)
        level = levels.get(depth)

        def count(own: int) -> int:
            return counts.setdefault(own, whole_number(value(levels.get(own), "start")))

        if depth in found.restarts:
            counts[depth] = found.restarts.pop(depth)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else count(depth)
        for deeper in list(counts):
            if depth < min(deeper, whole_number(value(levels.get(deeper), "lvlRestart"), deeper)):
                del counts[deeper]

        def shown(place: re.Match[str]) -> str:
            own = int(place[1]) - 1
            series = value(levels.get(own), "numFmt")
            is_legal = any(map(is_on, children(level, "isLgl")))
            first = "1" if is_legal else SERIES.get(series, "1")
            return "" if series == "none" else numeral(count(own), first)

        if value(level, "numFmt") == "bullet":
            return depth + 1, _bullet(level)
        label = re.sub(r"%(\d)", shown, value(level, "lvlText"))
        return depth + 1 if label else 0, label


def _bullet(level: Element) -> str:
    """A tick or a cross says something, and another bullet does not."""
    sign = value(level, "lvlText")
    for fonts in children(level, "rPr/rFonts"):
        if is_symbolic(font := fonts.get("ascii", "")):
            sign = as_seen(sign, font)
    return sign if sign in _TELLING_BULLETS else ""
