"""Where the judge of meaning settles a verdict, whatever the classifier says.

The classifier follows its corpus, whose pairs differ much and whose raters forgave a detail.
Between near copies, the detail is all that there is to judge.
"""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.edits import THRESHOLD, Edit
from aligncombo.core.spans import Span

_DENYING = {kind: kind for kind in ("number", "name", "negation", "opposite", "symbol")}
_DENYING |= {"date": "number", "roles": "order", "reference": "symbol"}
_DIRECTED = ("bound", "modality", "quantifier")
"""`must` entails `may`, and `at least` entails nothing less: these settle no entailment."""
_CHANGES = _DENYING | {kind: kind for kind in _DIRECTED}
_MOST_EDITED = 4
_SHORT = 14
"""Sentences of so few tokens are near copies however they are worded, if a fact clashes."""
_SURE = 0.9


class Ruling(NamedTuple):
    """What has changed; and the probability that the pair holds, if the judge settles it."""

    changes: tuple[str, ...]
    probability: float | None = None


def ruling(edits: Sequence[Edit], symmetric: bool, length: int) -> Ruling:
    kinds = {edit.kind for edit in edits if edit.same_meaning < THRESHOLD}
    changes = tuple(dict.fromkeys(name for kind, name in _CHANGES.items() if kind in kinds))
    same_meaning = min((edit.same_meaning for edit in edits), default=1)
    sizes = [(_size(edit.source_span), _size(edit.target_span)) for edit in edits]
    is_near = max(map(sum, zip(*sizes, strict=True)), default=0) <= _MOST_EDITED
    if same_meaning >= _SURE:
        is_settled = is_near or length <= _SHORT
    elif symmetric:
        is_settled = is_near or (length <= _SHORT and bool(changes))
    else:
        is_directed = any(edit.kind in _DIRECTED for edit in edits)
        is_settled = is_near and not kinds.isdisjoint(_DENYING) and not is_directed
    is_sure = max(same_meaning, 1 - same_meaning) >= _SURE
    return Ruling(changes, same_meaning if is_settled and is_sure else None)


def _size(span: Span | None) -> int:
    return span.end - span.start if span else 0
