"""What the terminal's and the page's view of a diff share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from aligncombo.core.edits import Edit
from aligncombo.documents.differences import STATUSES, Difference, Revision, changes_meaning

_LONGEST_NOTE = 48
_BROAD_KINDS = ("rewording", "added detail", "removed detail")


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


def is_pointed(edit: Edit) -> bool:
    """Whether it is a change of meaning that is small and easy to miss, such as a number's."""
    longest = max(len(edit.source_text or ""), len(edit.target_text or ""))
    return changes_meaning(edit) and edit.kind not in _BROAD_KINDS and longest <= _LONGEST_NOTE


def notes(difference: Difference) -> list[tuple[str, str]]:
    """Each pointed change's kind and words, and then the kinds of the other changes of meaning."""
    changes = list(filter(changes_meaning, difference.edits))
    others = dict.fromkeys(edit.kind for edit in changes if not is_pointed(edit))
    pointed = [(edit.kind, _words(edit)) for edit in changes if is_pointed(edit)]
    return [*pointed, ("", ", ".join(others))] if others else pointed


def _words(edit: Edit) -> str:
    """An edit's words in short, as in `10 mg → 10 g`, `+ not` or `- daily`."""
    old, new = edit.source_text, edit.target_text
    if old and new:
        return f"{old} → {new}"
    return f"- {old}" if old else f"+ {new}"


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
