"""What the terminal's and the page's view of a diff share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aligncombo.core.blocks import Block
from aligncombo.core.edits import Edit
from aligncombo.documents.differences import STATUSES, Difference, Revision
from aligncombo.documents.splitting import Document
from aligncombo.documents.verdicts import RENUMBERED, STYLES

_LONGEST_NOTE = 48
_BROAD_KINDS = ("rewording", "added detail", "removed detail")


class Piece(NamedTuple):
    """A stretch of one side's text, with its edit and that edit's number if it was not kept."""

    text: str
    edit: Edit | None = None
    number: int = 0
    weight: str = "same"


def pieces(difference: Difference, side: str) -> list[Piece]:
    """The whole text of the `source` or the `target`, cut at its edits."""
    text = getattr(difference, side) or ""
    spans = [(getattr(edit, f"{side}_chars"), k) for k, edit in enumerate(difference.edits)]
    found, done = [], 0
    for (start, end), number in sorted(span for span in spans if span[0]):
        edit = difference.edits[number]
        harmless = "moved" if edit.kind == "moved" else "reworded"
        weight = "changed" if difference.blames(edit) else harmless
        found += [Piece(text[done:start]), Piece(text[start:end], edit, number, weight)]
        done = end
    return [piece for piece in [*found, Piece(text[done:])] if piece.text]


def is_pointed(edit: Edit) -> bool:
    """Whether it is small and easy to miss, such as a changed number."""
    longest = max(len(edit.source_text or ""), len(edit.target_text or ""))
    return edit.kind not in _BROAD_KINDS and longest <= _LONGEST_NOTE


def notes(difference: Difference) -> list[tuple[str, str]]:
    """Each pointed change's kind and words, the kinds of the other changes, and any note."""
    blamed = filter(difference.blames, difference.edits)
    changes = [edit for edit in blamed if edit.kind not in STYLES]
    others = dict.fromkeys(edit.kind for edit in changes if not is_pointed(edit))
    pointed = [(edit.kind, _words(edit)) for edit in changes if is_pointed(edit)]
    remarks = [", ".join(others), difference.note]
    return [*pointed, *(("", remark) for remark in remarks if remark)]


def _words(edit: Edit) -> str:
    """An edit's words in short, as in `10 mg → 10 g`, `+ not` or `- daily`."""
    old, new = edit.source_text, edit.target_text
    if old and new:
        return f"{old} → {new}"
    return f"- {old}" if old else f"+ {new}"


def is_quiet(difference: Difference) -> bool:
    """Whether it stands as it stood, but for its number perhaps."""
    if difference.moved or difference.note or difference.changes_meaning:
        return False
    edits = difference.edits
    return difference.status == "same" or {edit.kind for edit in edits} == {RENUMBERED}


def both_places(difference: Difference) -> tuple[str, str]:
    """Where it was and where it is, without the headings that the two begin with."""
    old, new = (difference.where_before or "").split(" › "), difference.where.split(" › ")
    while min(len(old), len(new)) > 1 and old[0] == new[0]:
        old, new = old[1:], new[1:]
    return " › ".join(old), " › ".join(new)


def standing(revision: Revision, difference: Difference) -> tuple[int, int]:
    """The side on which it stands now, 1 for the new, and the number of its block there."""
    if places := difference.target_places:
        return 1, revision.versions.new.sentences[places[0]].block
    return 0, revision.versions.old.sentences[min(difference.source_places or [0])].block


def document_of(revision: Revision, side: int) -> Document:
    return revision.versions.new if side else revision.versions.old


def block_of(revision: Revision, difference: Difference) -> Block:
    side, number = standing(revision, difference)
    return document_of(revision, side).blocks[number]


def fate(revision: Revision) -> str:
    """What became of a folder's file, where its sentences do not say it."""
    names, problem = revision.versions.names, revision.versions.problem
    if not names:
        return ""
    if not all(names):
        fates = ["removed" if names.old else "added"]
    else:
        fates = [f"renamed to {names.new}"] if names.old != names.new else []
    if problem and all(names):
        differs = any(own.changes_meaning for own in revision.differences)
        fates.append("differs, and is not compared" if differs else "the same bytes")
    elif problem:
        fates.append("not read")
    return ", ".join(fates)


def counts(revisions: Iterable[Revision]) -> dict[str, int]:
    """How many differences have each status, and how many of them all moved."""
    every = [own for revision in revisions for own in revision.differences]
    statuses = Counter(own.status for own in every)
    return {name: statuses[name] for name in STATUSES} | {"moved": sum(own.moved for own in every)}


def unchanged(run: Sequence[Difference]) -> str:
    renumbered = sum(own.status != "same" for own in run)
    numbers = [(len(run) - renumbered, "unchanged"), (renumbered, "renumbered")]
    words = " and ".join(f"{number:,} {name}" for number, name in numbers if number)
    return f"{words} sentence{'' if len(run) == 1 else 's'}"
