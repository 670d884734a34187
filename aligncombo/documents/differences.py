"""What `diff` finds."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from aligncombo.core.edits import Edit
from aligncombo.documents.pairs import Chars
from aligncombo.documents.splitting import Document

STATUSES = ("changed", "added", "removed", "reworded", "same")
"""The gravest first."""
_SAME_MEANING = 0.5


def changes_meaning(edit: Edit) -> bool:
    return edit.same_meaning < _SAME_MEANING


@dataclass(frozen=True, slots=True)
class Difference:
    """What became of a sentence, or of a few that were split or merged.

    `status` is same, reworded, changed, added or removed. The keys before it are those of a
    `Pair`, with None for an absent side. An edit's offsets count in `source` and `target`.
    """

    id: str
    source: str | None
    target: str | None
    score: float | None
    source_places: tuple[int, ...] | None
    target_places: tuple[int, ...] | None
    document: str
    source_chars: Chars | None
    target_chars: Chars | None
    status: str
    moved: bool = False
    edits: tuple[Edit, ...] = ()

    @property
    def changes_meaning(self) -> bool:
        """Whether it was changed, added or removed."""
        return self.status not in ("same", "reworded")

    def to_dict(self) -> dict[str, Any]:
        """The keys of the command's JSON."""
        values = {key: getattr(self, key) for key in KEYS}
        values["edits"] = [edit.to_dict() for edit in self.edits]
        return {key: list(own) if isinstance(own, tuple) else own for key, own in values.items()}


KEYS = tuple(field.name for field in fields(Difference))


class Revision(NamedTuple):
    """One document's two versions, and the differences that cover each of their sentences."""

    name: str
    old: Document
    new: Document
    differences: Sequence[Difference]
