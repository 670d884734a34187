"""What carrying a row's labels or markup gives."""

from dataclasses import dataclass, field
from typing import Any

from aligncombo.core.records import Text
from aligncombo.core.rows import Row


@dataclass(slots=True)
class Projection:
    """A pair with its target's labels or markup. What the row did not ask for is None.

    `target_tags` go with the tokens of `target`. Each of `target_spans` has its source span's keys,
    with the target's `start`, `end` and `text`, and a `probability`. `target_tagged` is the target
    with the source's markup. Each of `unplaced` has a `label`, and the source's `start`, `end` and
    `text`; they count tokens for BIO tags, and otherwise characters.
    """

    id: str
    source: Text
    target: Text
    target_tags: list[str] | None = None
    target_spans: list[dict[str, Any]] | None = None
    target_tagged: str | None = None
    unplaced: list[dict[str, Any]] = field(default_factory=list)
    row: Row = field(default_factory=Row, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The keys that `aligncombo project` writes, beside the row's other columns."""
        names = "id source target target_tags target_spans target_tagged unplaced".split()
        return {name: value for name in names if (value := getattr(self, name)) is not None}
