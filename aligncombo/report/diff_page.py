"""A diff as one offline page, with the two texts side by side."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from aligncombo.documents.differences import Difference, Revision
from aligncombo.report.diff_pieces import counts, is_pointed, notes, pieces, stretches, unchanged
from aligncombo.report.pages import render

_CONTEXT = 1
"""The unchanged sentences that stay in sight on each side of a change."""
_SHEET_ROWS = 12
"""The browser lays out only the sheets that are near the window, so a long page is quick."""


class Block(NamedTuple):
    """Rows of the page, each a few differences that are read as one. `fold` names a folded one."""

    rows: list[list[Difference]]
    fold: str = ""


def diff_page(revisions: Sequence[Revision], paths: tuple[str, str], lang: str) -> str:
    every = [own for revision in revisions for own in revision.differences]
    kinds = Counter(kind for own in every for kind in {edit.kind for edit in own.edits})
    old, new = (PurePath(path).name for path in paths)
    names = paths if old == new else (old, new)
    return render(
        "diff.html",
        title=" → ".join(names),
        names=names,
        lang=lang,
        documents=[(revision.name, _sheets(_blocks(revision))) for revision in revisions],
        sheet_rows=_SHEET_ROWS,
        counts=counts(revisions),
        kinds=sorted(kinds.items()),
        pieces=pieces,
        notes=notes,
        is_pointed=is_pointed,
    )


def _sheets(blocks: Sequence[Block]) -> list[list[Block]]:
    """A fold counts as one row."""
    single = []
    for block in blocks:
        single += [block] if block.fold else [Block([row]) for row in block.rows]
    return [single[start : start + _SHEET_ROWS] for start in range(0, len(single), _SHEET_ROWS)]


def _blocks(revision: Revision) -> list[Block]:
    blocks = []
    for is_untouched, run in stretches(revision.differences):
        if is_untouched and len(run) > 2 * _CONTEXT + 1:
            before, folded, after = run[:_CONTEXT], run[_CONTEXT:-_CONTEXT], run[-_CONTEXT:]
            blocks += [
                Block(_rows(revision, before)),
                Block(_rows(revision, folded), unchanged(folded)),
                Block(_rows(revision, after)),
            ]
        else:
            blocks.append(Block(_rows(revision, run)))
    return blocks


def _rows(revision: Revision, run: Sequence[Difference]) -> list[list[Difference]]:
    """A paragraph's sentences share a row where all were kept, all added or all removed."""

    def row_of(own: Difference) -> object:
        if own.moved or own.status in ("changed", "reworded"):
            return own.id
        sides = (revision.old, own.source_places), (revision.new, own.target_places)
        return [places and document.sentences[places[0]].paragraph for document, places in sides]

    return [list(row) for _, row in groupby(run, row_of)]
