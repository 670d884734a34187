"""What `pair` finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from aligncombo.core.rows import Row, beside
from aligncombo.core.spans import Chars


@dataclass(frozen=True, slots=True)
class Pair:
    """Two wordings of the same thing. `score` is the probability that they belong together.

    Places are the numbers of sentences or lines, from 0. Only a pair from documents has
    `document` and offsets, and only one from a pile has a `group`. `row` has the user's columns.
    """

    id: str
    source: str
    target: str
    score: float
    source_places: tuple[int, ...]
    target_places: tuple[int, ...]
    document: str | None = None
    source_chars: Chars | None = None
    target_chars: Chars | None = None
    group: str | None = None
    row: Row = field(default_factory=Row, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The keys of the command's JSON, without the user's columns."""
        values = {own.name: getattr(self, own.name) for own in fields(self) if own.name != "row"}
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in values.items()
            if value is not None
        }

    def as_object(self) -> Mapping[str, Any]:
        """Our keys, then the user's columns: what other jobs read, and a row of a sheet."""
        ours = self.to_dict()
        names = beside(self.row.columns, ours)
        return ours | {names[name]: cell for name, cell in self.row.columns.items()}
