"""One difference between two wordings."""

from typing import Any, NamedTuple

from aligncombo.core.spans import Span

THRESHOLD = 0.5
"""The least probability of the same meaning at which a rewording is taken to be harmless."""


class Edit(NamedTuple):
    """Words that were inserted, deleted, replaced or moved.

    An insertion has None for the source's span, text and characters, and a deletion for the
    target's. `same_meaning` is the probability that the edit leaves the meaning as it was.
    """

    source_span: Span | None
    target_span: Span | None
    source_text: str | None
    target_text: str | None
    source_chars: tuple[int, int] | None
    target_chars: tuple[int, int] | None
    kind: str
    same_meaning: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def wording(source_text: str | None, target_text: str | None) -> str:
    """An edit in plain text, with the marks of `git diff --word-diff`."""
    removed = "" if source_text is None else f"[-{source_text}-]"
    added = "" if target_text is None else f"{{+{target_text}+}}"
    return removed + added
