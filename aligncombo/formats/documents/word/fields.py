"""Fields, which hold an instruction and the result that was last shown for it."""

import re
from dataclasses import dataclass

from aligncombo.formats.documents.drafts import PAGE, PAGES, checkbox, whole_number
from aligncombo.formats.documents.symbols import as_seen
from aligncombo.formats.documents.word.package import Element, children, is_on, value

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_COUNTERS = {"PAGE": PAGE, "NUMPAGES": PAGES, "SECTIONPAGES": PAGES}


def address(target: str, bookmark: str) -> str:
    """Word renames the bookmarks of a table of contents whenever that is updated."""
    return f"{target}#{bookmark}" if bookmark and not bookmark.startswith("_Toc") else target


@dataclass
class Field:
    instruction: str = ""
    form: Element | None = None
    is_in_result: bool = False
    link: str = ""
    shown: str | None = None
    """What a reader sees, where that is not the stored result."""

    def begin_result(self) -> None:
        self.is_in_result = True
        name, *words = [a or b for a, b in _WORD.findall(self.instruction)] or [""]
        switches = dict(zip(words, words[1:], strict=False))
        first = words[0] if words and not words[0].startswith("\\") else ""
        match name.upper():
            case "HYPERLINK":
                self.link = address(first, switches.get("\\l", ""))
            case "FORMCHECKBOX":
                states = children(self.form, "checkBox/checked")
                states += children(self.form, "checkBox/default")
                self.shown = checkbox(bool(states) and is_on(states[0]))
            case "FORMDROPDOWN":
                entries = [own.get("val", "") for own in children(self.form, "ddList/listEntry")]
                chosen = value(self.form, "ddList/result") or value(self.form, "ddList/default")
                self.shown = "".join(entries[whole_number(chosen) :][:1])
            case "SYMBOL" if 0x20 < whole_number(first) < 0xD800 and "\\f" in switches:
                self.shown = as_seen(chr(int(first)), switches["\\f"])
            case "SYMBOL" | "EQ" | "MACROBUTTON" | "GOTOBUTTON" | "LISTNUM" | "AUTONUM":
                self.shown = f"[{' '.join(self.instruction.split())}]"
            case other:
                self.shown = _COUNTERS.get(other)
