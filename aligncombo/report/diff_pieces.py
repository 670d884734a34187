"""What the terminal's and the page's view of a diff share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from aligncombo.core.edits import Edit
from aligncombo.pairing.differences import STATUSES, Difference, Revision, changes_meaning

_LONGEST_NOTE = 48


class Piece(NamedTuple):
    """A stretch of one side's text, with its edit and that edit's number if it was not kept."""

    text: str
    edit: Edit | None = None
    number: int = 0

    @property
    def weight(self) -> str:
        if self.edit is None:
            return "same"
        if changes_meaning(self.edit):
            return "changed"
        return "moved" if self.edit.kind == "moved" else "reworded"


def pieces(difference: Difference, side: str) -> list[Piece]:
    """The whole text of the `source` or the `target`, cut at its edits."""
    text = getattr(difference, side) or ""
    spans = [(getattr(edit, f"{side}_chars"), k) for k, edit in enumerate(difference.edits)]
    found, done = [], 0
    for (start, end), number in sorted(span for span in spans if span[0]):
        found += [Piece(text[done:start]), Piece(text[start:end], difference.edits[number], number)]
        done = end
    return [piece for piece in [*found, Piece(text[done:])] if piece.text]


def note(edit: Edit) -> str:
    """An edit's words in short, as in `10 mg → 10 g`, `+ not` or `- daily`."""
    old, new = _clipped(edit.source_text or ""), _clipped(edit.target_text or "")
    if old and new:
        return f"{old} → {new}"
    return f"- {old}" if old else f"+ {new}"


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_NOTE else text[:_LONGEST_NOTE].rsplit(" ", 1)[0] + "…"


def kind_name(kind: str) -> str:
    return kind.replace("_", " ")


def stretches(differences: Sequence[Difference]) -> list[tuple[bool, list[Difference]]]:
    """Runs of differences, each with whether it was left as it was and where it was."""
    runs = groupby(differences, lambda own: own.status == "same" and not own.moved)
    return [(is_untouched, list(run)) for is_untouched, run in runs]


def counts(revisions: Iterable[Revision]) -> dict[str, int]:
    """How many differences have each status, and how many of them all moved."""
    every = [own for revision in revisions for own in revision.differences]
    statuses = Counter(own.status for own in every)
    return {name: statuses[name] for name in STATUSES} | {"moved": sum(own.moved for own in every)}


def unchanged(run: Sequence[Difference]) -> str:
    return f"{len(run):,} unchanged sentence{'' if len(run) == 1 else 's'}"
