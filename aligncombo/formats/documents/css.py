"""The little of CSS that changes what a text says: striking, raising, hiding and numbering."""

import re
from collections import defaultdict
from collections.abc import Mapping

from aligncombo.formats.documents.drafts import Style

_SHEET = re.compile(r"<style\b[^<>]*>([^<]*(?:<(?!/?style)[^<]*)*)", re.I)
_COMMENT = re.compile(r"/\*.*?(\*/|\Z)|<!--|-->", re.S)
_TELLING = re.compile(
    r"line-through|vertical-align:(?:super|sub)|display:none|visibility:hidden"
    r"|(?<![\w-])content:[^;]*|list-style(?:-type)?:(?:upper|lower)-\w+"
)
_SIMPLE = re.compile(r"(\w*[.#])?[\w-]+")
_SERIES = {"lower-alpha": "a", "lower-latin": "a", "lower-roman": "i"}
_SERIES |= {name.replace("lower", "upper"): first.upper() for name, first in _SERIES.items()}


def _telling(declarations: str) -> list[str]:
    return _TELLING.findall("".join(declarations.split()).lower())


class Rules:
    """Those of a page's own style sheets. `others` are the telling ones that we cannot apply."""

    def __init__(self, html: str) -> None:
        self._by_selector: dict[str, list[str]] = defaultdict(list)
        self.others: list[str] = []
        for rule in _COMMENT.sub("", "\n".join(_SHEET.findall(html))).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            if not (telling := _telling(declarations)):
                continue
            for selector in map(str.strip, selectors.split(",")):
                if _SIMPLE.fullmatch(selector) and "content:" not in "".join(telling):
                    self._by_selector[selector] += telling
                else:
                    self.others.append(f"{''.join(selector.split())}{telling}")

    def of(self, tag: str, attributes: Mapping[str, str]) -> list[str]:
        found = _telling(attributes["style"]) if "style" in attributes else []
        if self._by_selector:
            names = [f".{name}" for name in attributes.get("class", "").split()]
            names.append(f"#{attributes.get('id')}")
            for selector in (tag, *names, *(tag + name for name in names)):
                found += self._by_selector.get(selector, ())
        return found


def styled(style: Style, declarations: list[str]) -> Style:
    for declaration in declarations:
        if declaration == "line-through":
            style = style._replace(struck=True)
        elif declaration.startswith("vertical-align"):
            style = style._replace(shift="raised" if declaration.endswith("super") else "lowered")
        elif declaration in ("display:none", "visibility:hidden"):
            style = style._replace(hidden=True)
    return style


def series(declarations: list[str]) -> str | None:
    """What a list's numbers begin with, if the declarations say."""
    return next(filter(None, (_SERIES.get(own.partition(":")[2]) for own in declarations)), None)
