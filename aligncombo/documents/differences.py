"""What `diff` finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from aligncombo.core.edits import THRESHOLD, Edit
from aligncombo.core.spans import Chars
from aligncombo.documents.placing import Placing
from aligncombo.documents.reading import Versions

STATUSES = ("changed", "added", "removed", "reworded", "same")
"""The gravest first."""


@dataclass(frozen=True, slots=True)
class Difference:
    """What became of a sentence, or of a few that were split or merged.

    `status` is same, reworded, changed, added or removed. The keys before it are those of a
    `Pair`, with None for an absent side. An edit's offsets count in `source` and `target`.
    `where_before` is set where the place changed, and `note` says what no edit shows.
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
    same_meaning: float | None = None
    where: str = "body"
    where_before: str | None = None
    note: str | None = None
    _threshold: float = field(default=THRESHOLD, repr=False, compare=False)

    @property
    def changes_meaning(self) -> bool:
        """Whether it was changed, added or removed."""
        return self.status not in ("same", "reworded")

    def blames(self, edit: Edit) -> bool:
        """Whether that edit is taken to change the meaning."""
        return edit.same_meaning < self._threshold

    def to_dict(self) -> dict[str, Any]:
        """The keys of the command's JSON."""
        values = {key: getattr(self, key) for key in KEYS}
        values["edits"] = [edit.to_dict() for edit in self.edits]
        return {key: list(own) if isinstance(own, tuple) else own for key, own in values.items()}


KEYS = tuple(own.name for own in fields(Difference) if not own.name.startswith("_"))


class Revision(NamedTuple):
    """One document's two versions, and the differences that cover each of their sentences."""

    versions: Versions
    placing: Placing
    differences: Sequence[Difference]
