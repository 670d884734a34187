"""Compares two sentences' marks: which say the same, and which clash."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from aligncombo.meaning.marks import Mark

CLASH, DOUBT, EQUAL = 0.03, 0.25, 0.97
"""The chance that the meaning is the same: two things contradict, one is unsaid, or they agree."""
_DRIFT = 2
_RELATIVE = {"today", "tomorrow", "yesterday", "overmorrow", "ereyesterday"}
_TELLING_ALONE = {"may", "optional", "not all", "few", "at least", "at most", "over", "under"}


class Finding(NamedTuple):
    """The tokens of each side that a rule has judged."""

    kind: str
    same_meaning: float
    source: Collection[int]
    target: Collection[int]
    stray: bool = False
    """Whether the other side has nothing of the sort in that place."""


class Changes:
    """The `edited` tokens of each side, and which tokens stand in the same place."""

    def __init__(self, edits: Sequence[tuple[range, range]]) -> None:
        self.edited = [{k for edit in edits for k in edit[side]} for side in (0, 1)]
        self._ordered = [sorted(tokens) for tokens in self.edited]

    def face(self, i: int, j: int) -> bool:
        """Whether about as many unedited tokens come before the source's as the target's."""
        ours, theirs = i - bisect_left(self._ordered[0], i), j - bisect_left(self._ordered[1], j)
        return abs(ours - theirs) <= _DRIFT


def compared(source: Sequence[Mark], target: Sequence[Mark], changes: Changes) -> Iterator[Finding]:
    """Marks outside the edits are paired first."""
    ours, theirs = (
        sorted(marks, key=lambda mark: not tokens.isdisjoint(mark.tokens))
        for marks, tokens in zip((source, target), changes.edited, strict=True)
    )
    waiting: defaultdict[object, list[Mark]] = defaultdict(list)
    for mark in theirs:
        waiting[mark.kind, mark.values].append(mark)
    left = []
    for mark in ours:
        if same := waiting[mark.kind, mark.values]:
            partner = same.pop(0)
            is_turned = mark.kind == "date" and _are_turned(mark, partner)
            yield Finding(mark.kind, CLASH if is_turned else EQUAL, mark.tokens, partner.tokens)
        else:
            left.append(mark)
    right, unpaired = [mark for marks in waiting.values() for mark in marks], []
    for mark in left:
        if other := next((m for m in right if _agree(mark, m)), None):
            yield Finding(mark.kind, EQUAL, mark.tokens, other.tokens)
        elif other := next((m for m in right if _lacks_unit(mark, m)), None):
            yield Finding(mark.kind, EQUAL, mark.tokens[:1], other.tokens[:1])
        else:
            unpaired.append(mark)
            continue
        right.remove(other)
    yield from _unmatched(unpaired, right, changes)


def _are_turned(a: Mark, b: Mark) -> bool:
    """`03/04/2025` and `04/03/2025`."""
    return a.kind == "date" and None not in (a.number, b.number) and a.number != b.number


def _agree(a: Mark, b: Mark) -> bool:
    if not {a.kind, b.kind} <= {"number", "date"} or _are_turned(a, b):
        return False
    return any(ours.agrees(theirs) for ours in a.values for theirs in b.values)


def _lacks_unit(a: Mark, b: Mark) -> bool:
    """`aged 18` and `18 years old`."""
    return a.kind == b.kind == "number" and a.number == b.number and "" in (a.name, b.name)


def _are_rivals(ours: Mark, theirs: Mark, changes: Changes) -> bool:
    """Two plain quantities are rivals anywhere in a sentence; other marks, only face to face."""
    are_quantities = {ours.kind, theirs.kind} <= {"number", "date"}
    if are_quantities and not (ours.weak or theirs.weak):
        return True
    is_akin = are_quantities or ours.kind == theirs.kind
    return is_akin and changes.face(ours.tokens[0], theirs.tokens[0])


def _unmatched(source: list[Mark], target: list[Mark], changes: Changes) -> Iterator[Finding]:
    for side, (ours, theirs) in enumerate(((source, target), (target, source))):
        for mark in ours:
            rivals = [m for m in theirs if _are_rivals(*((mark, m), (m, mark))[side], changes)]
            if rivals and mark.kind != "idiom" and not all(_is_part(mark, m) for m in rivals):
                chance = CLASH
            elif mark.weak:
                chance = {"idiom": EQUAL, "symbol": 0.45}.get(mark.kind, 0)
            elif mark.kind in ("negation", "symbol") or mark.name in _TELLING_ALONE:
                chance = CLASH
            else:
                chance = 0.55 if mark.name == "must" else DOUBT
            if chance:
                is_scope = mark.kind == "idiom" or mark.name == "not all"
                kind = "negation" if is_scope else mark.kind
                source_tokens, target_tokens = ((mark.tokens, ()), ((), mark.tokens))[side]
                yield Finding(kind, chance, source_tokens, target_tokens, stray=not rivals)


def _is_part(a: Mark, b: Mark) -> bool:
    """Whether two dates may be one, as `May` and `3 May 2020` may, or `Monday` and `3 May`."""
    if "date" not in (a.name, b.name):
        return a.kind == b.kind == "date" and (a.name in _RELATIVE) != (b.name in _RELATIVE)
    if a.name != b.name:
        other = b if a.name == "date" else a
        return other.kind == "date" or (other.name == "" and (other.number or 0) > 31)
    if _are_turned(a, b):
        return False
    ours, theirs = (int(mark.values[0].amount) for mark in (a, b))
    fields = [(d // 10_000, d // 100 % 100, d % 100) for d in (ours, theirs)]
    return all(x == y or not (x and y) for x, y in zip(*fields, strict=True))
