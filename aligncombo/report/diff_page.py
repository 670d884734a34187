"""A diff as one offline page, with the two texts side by side."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from aligncombo.core.edits import THRESHOLD
from aligncombo.documents.differences import Revision
from aligncombo.formats.documents.numerals import LABEL
from aligncombo.report.diff_pieces import both_places, counts, document_of, fate, is_quiet, notes
from aligncombo.report.diff_rows import Fold, Row, lay_out
from aligncombo.report.diff_words import words
from aligncombo.report.pages import render

_SHEET_ROWS = 12
"""The browser lays out only the sheets that are near the window, so a long page is quick."""
_DEEPEST = 6


def diff_page(
    revisions: Sequence[Revision], paths: tuple[str, str], threshold: float = THRESHOLD
) -> str:
    every = [own for revision in revisions for own in revision.differences]
    kinds = Counter(kind for own in every for kind in {edit.kind for edit in own.edits})
    old, new = (PurePath(path).name for path in paths)
    names = paths if old == new else (old, new)
    return render(
        "diff.html",
        title=" → ".join(names),
        names=names,
        is_folder=Path(paths[0]).is_dir(),
        files=[_file(number, revision) for number, revision in enumerate(revisions, 1)],
        sheet_rows=_SHEET_ROWS,
        counts=counts(revisions),
        kinds=sorted(kinds.items()),
        threshold=threshold,
        notes=notes,
        both_places=both_places,
        is_quiet=is_quiet,
    )


def _file(number: int, revision: Revision) -> dict[str, Any]:
    versions, own_counts = revision.versions, counts([revision])
    folds = lay_out(revision)
    rows = [row for fold in folds for row in fold.rows]
    is_kept = own_counts["same"] == len(revision.differences) and not own_counts["moved"]
    return {
        "id": f"f{number}",
        "name": versions.name,
        "fate": fate(revision),
        "problem": versions.problem,
        "is_kept": is_kept and len(set(versions.names or "")) == 1,
        "counts": own_counts,
        "lang": versions.new.lang,
        "sheets": _sheets(folds),
        "places": _anchors(rows, "text", "d"),
        "traces": _anchors(rows, "trace", "was"),
        "words": partial(words, revision),
        "look": partial(_look, revision),
    }


def _anchors(rows: Sequence[Row], kind: str, prefix: str) -> dict[str, str]:
    """For each difference, the id of its row of that kind."""
    chosen = (row.differences for row in rows if row.kind == kind)
    return {own.id: prefix + run[0].id for run in chosen for own in run}


def _sheets(folds: Sequence[Fold]) -> list[list[Fold]]:
    """What is folded counts as one row."""
    single = []
    for fold in folds:
        single += [fold] if fold.title else [Fold([row]) for row in fold.rows]
    return [single[start : start + _SHEET_ROWS] for start in range(0, len(single), _SHEET_ROWS)]


def _look(revision: Revision, row: Row, side: int) -> tuple[str, int]:
    """The classes of a row's side, and its level as a heading or its depth in a list."""
    first = row.differences[0]
    places = first.target_places if side else first.source_places
    if not places:
        return "", 0
    document = document_of(revision, side)
    block, sentence = document.block_at(places[0]), document.sentences[places[0]]
    looks: list[str] = [block.kind]
    if block.kind != "heading" and (block.level or block.label):
        looks.append("listed")
        if row.opens[side] and (block.kind == "item" or sentence.label):
            looks.append("numbered" if sentence.label or LABEL.match(sentence.text) else "bullet")
    return " ".join(looks), min(max(1, block.level), _DEEPEST)
