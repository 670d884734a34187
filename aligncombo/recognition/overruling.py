"""Where a pair's edits settle its verdict, whatever the classifier says."""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.edits import Edit
from aligncombo.meaning.differences import CLASH, EQUAL
from aligncombo.meaning.kinds import RULED

_CHANGES = {kind: kind for kind in ("number", "name", "negation")}
_CHANGES |= {"date": "number", "roles": "order"}
_CHANGES |= {kind: kind for kind in ("opposite", "bound", "modality", "quantifier", "symbol")}
_DIRECTED = {"bound", "modality", "quantifier"}
"""`must` entails `may`, and `over 10` entails `over 5`: these settle no entailment."""
_MOST_LOST = 1
"""How many words of the other edits may change the meaning, for a clash to settle the verdict."""
_MOST_REWORDED = 8
_SHORT = 14
"""In a pair with more tokens a side, a clash settles the verdict only if it is all that differs."""
_LONGEST_CLASH = 4
_SAFE = 0.8


class Ruling(NamedTuple):
    """What has changed; and the probability that the pair holds, if the edits settle it."""

    changes: tuple[str, ...]
    probability: float | None = None


def ruling(edits: Sequence[Edit], symmetric: bool, length: int) -> Ruling:
    """People forgive a changed detail where much else differs, so only near copies are settled."""
    changed = {_CHANGES.get(e.kind) for e in edits if e.same_meaning < 0.5 and _is_told(e)}
    changes = tuple(name for name in dict.fromkeys(_CHANGES.values()) if name in changed)
    clashes = [edit for edit in edits if edit.same_meaning <= CLASH and edit.kind in RULED]
    if not symmetric and any(edit.kind in _DIRECTED for edit in edits):
        clashes = []
    if clashes:
        rest = [edit for edit in edits if edit not in clashes]
        lost = sum(_size(edit) for edit in rest if edit.same_meaning < 0.5)
        is_near = lost <= _MOST_LOST and sum(map(_size, rest)) <= _MOST_REWORDED
        if length > _SHORT:
            is_near = all(edit.same_meaning >= EQUAL for edit in rest)
            is_near &= max(map(_size, clashes)) <= _LONGEST_CLASH
        return Ruling(changes, CLASH if is_near else None)
    least = min((edit.same_meaning for edit in edits), default=EQUAL)
    is_vouched = any(edit.kind in RULED and edit.same_meaning >= EQUAL for edit in edits)
    # The rules see an exchange of roles only in some shapes, so moved words may hide one.
    has_moves = any(edit.kind == "moved" for edit in edits)
    return Ruling(changes, least if is_vouched and least >= _SAFE and not has_moves else None)


def _is_told(edit: Edit) -> bool:
    """A number that only one side has is a detail, not a change."""
    return edit.same_meaning <= CLASH or bool(edit.source_span and edit.target_span)


def _size(edit: Edit) -> int:
    texts = edit.source_text, edit.target_text
    return max(sum(any(map(str.isalnum, w)) for w in (text or "").split()) for text in texts)
