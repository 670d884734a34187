"""Joins drafts into one text, with the signs and the headers that `core.blocks` describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

from aligncombo.core.blocks import Block, Cell, Mark, MarkKind, Part, Prose
from aligncombo.formats.documents.drafts import PLAIN, Draft, Grid, Run, Slot, Style

_SMALL = "0123456789+-−=()"
_SMALL_FORMS = {
    "raised": str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"),
    "lowered": str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
_RAISED_BY_CUSTOM = re.compile(r"\d\|(st|nd|rd|th|e|er|re|ère|ème|nde?)s?|.?\|(\[.*\]|[®™*†‡]+)")
"""The character before, a bar, and words that mean the same on the line: 1st, [2], ®."""
_BARE_HOST = re.compile(r"^(\w+://[^/?#]+)/$")


def assemble(drafts: Iterable[Draft], wording_only: bool) -> Prose:
    order = [part for part in get_args(Part) if part != "text box"]
    kept = [d for d in drafts if not wording_only or (not d.name and d.part != "front matter")]
    kept.sort(key=lambda draft: 0 if draft.part == "text box" else order.index(draft.part))
    written, start = [], 0
    for draft in kept:
        line = _Line(start, draft, wording_only)
        if line.text:
            written.append((draft, line))
            start += len(line.text) + 1
    cells = _cells([(draft.slot, line.text) for draft, line in written if draft.slot])
    blocks = [
        Block(
            draft.kind,
            (line.start, line.start + len(line.text)),
            draft.level,
            line.label or draft.typed_label,
            draft.part,
            cells[draft.slot] if draft.slot else None,
            tuple(line.marks),
            draft.name,
            draft.checksum,
        )
        for draft, line in written
    ]
    return Prose("\n".join(line.text for _, line in written), blocks)


class _Signs(NamedTuple):
    kind: MarkKind | None = None
    before: str = ""
    after: str = ""
    address: str = ""


class _Line:
    """A draft's text and marks, which do not depend on where its runs were cut."""

    def __init__(self, start: int, draft: Draft, wording_only: bool) -> None:
        self.start = self._end = start
        self.marks: list[Mark] = []
        self.label = "" if wording_only else " ".join(draft.label.split())
        self._parts: list[str] = []
        runs = draft.runs
        if wording_only:
            runs = [(t, s._replace(link="", hidden=False)) for t, s in runs if not s.extra]
        words = _tidied(runs)
        if self.label:
            self._add(self.label + " " * bool(words))
        elif words and draft.kind == "code" and not wording_only:
            code = "".join(text for text, _ in runs).expandtabs(4)
            self._add(" " * (len(code) - len(code.lstrip())))
        self._write(words, 0)
        self.text = "".join(self._parts)

    def _add(self, text: str) -> None:
        self._parts += [text] if text else []
        self._end += len(text)

    def _write(self, runs: Sequence[Run], depth: int) -> None:
        """Each field of a style encloses those after it."""
        if depth == len(PLAIN) or all(style == PLAIN for _, style in runs):
            self._add("".join(text for text, _ in runs))
            return
        for value, grouped in groupby(runs, lambda run: run[1][depth]):
            group = list(grouped)
            words = "".join(text for text, _ in group)
            name = Style._fields[depth]
            if name == "shift" and value and not words.strip(_SMALL):
                self._add(words.translate(_SMALL_FORMS[str(value)]))
                continue
            signs = self._signs(name, str(value), words) if value else _Signs()
            outer, place = self._end, len(self.marks)
            self._add(signs.before)
            inner = self._end
            self._write(group, depth + 1)
            chars = inner, self._end
            self._add(signs.after)
            if signs.kind:
                self.marks.insert(place, Mark(signs.kind, (outer, self._end), chars, signs.address))

    def _signs(self, name: str, value: str, words: str) -> _Signs:
        match name, value:
            case "link", _:
                address = _BARE_HOST.sub(r"\1", "%20".join(value.split()))
                is_shown = words.rstrip("/") == address.removeprefix("mailto:").rstrip("/")
                return _Signs("link", "", "" if is_shown else f" <{address}>", address)
            case "hidden", _:
                return _Signs(None, "[hidden: ", "]")
            case "code", _:
                return _Signs("code")
            case "struck", _:
                return _Signs("struck", "~~", "~~")
            case "shift", "lowered":
                return _Signs("lowered", "_(", ")")
            case "shift", _:
                last = self._parts[-1][-1] if self._parts else ""
                is_custom = _RAISED_BY_CUSTOM.fullmatch(f"{last}|{words}")
                return _Signs("raised") if is_custom else _Signs("raised", "^(", ")")
        return _Signs("call" if value == "call" else None)


def _tidied(runs: Iterable[Run]) -> list[Run]:
    """One space for each run of white space, in the styling that both its neighbours have."""
    tidy: list[Run] = []
    is_spaced = False
    for style, group in groupby(runs, lambda run: run[1]):
        text = "".join(own for own, _ in group).replace("\xad", "")
        if words := " ".join(text.split()):
            if tidy and (is_spaced or text[0].isspace()):
                both = zip(tidy[-1][1], style, PLAIN, strict=True)
                tidy.append((" ", Style._make(a if a == b else plain for a, b, plain in both)))
            tidy.append((words, style))
        is_spaced = text[-1].isspace() if text else is_spaced
    return tidy


def _cells(filled: Iterable[tuple[Slot, str]]) -> dict[Slot, Cell]:
    tables: dict[Grid, dict[Slot, list[str]]] = {}

    def enter(slot: Slot) -> list[str]:
        unseen = [slot]
        while unseen[-1].table not in tables and (outer := unseen[-1].table.outer):
            unseen.append(outer)
        for own in reversed(unseen):
            tables.setdefault(own.table, {}).setdefault(own, [])
        return tables[slot.table][slot]

    for slot, text in filled:
        enter(slot).append(text)
    cells: dict[Slot, Cell] = {}
    for number, (grid, slots) in enumerate(tables.items()):
        texts = {slot: " ".join(own) for slot, own in slots.items()}
        cells |= _headed(number, texts, cells[grid.outer] if grid.outer else None)
    return cells


def _headed(table: int, texts: dict[Slot, str], outer: Cell | None) -> dict[Slot, Cell]:
    top = min(slot.row for slot in texts)
    plain_rows = [slot.row for slot in texts if not slot.is_header]
    first_below = max(min(plain_rows, default=0), top + 1)
    above: dict[int, list[str]] = defaultdict(list)
    cells, leader = {}, None
    for slot, text in texts.items():
        leader = slot if slot.column == 0 else leader
        beside = ""
        if leader and leader is not slot and slot.row < leader.row + leader.rows:
            beside = texts[leader]
        headers = beside, " / ".join(above[slot.column][:3])
        place, size = (table, slot.row, slot.column), (slot.rows, slot.columns)
        cells[slot] = Cell(*place, *headers, slot.is_header, *size, outer)
        if slot.row < first_below and text:
            for column in range(slot.column, slot.column + slot.columns):
                above[column].append(text)
    return cells
