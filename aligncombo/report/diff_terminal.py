"""A diff for a terminal: a word diff in which changes of meaning stand out."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TextIO

from rich.console import Console
from rich.text import Text

from aligncombo.documents.differences import Difference, Revision
from aligncombo.documents.outline import short
from aligncombo.report.diff_pieces import (
    Piece,
    block_of,
    both_places,
    counts,
    fate,
    is_quiet,
    notes,
    pieces,
    standing,
    unchanged,
)
from aligncombo.report.terminal import printable

_SIGNS = {"changed": "!", "reworded": "~", "added": "+", "removed": "-", "same": "="}
_COLOURS = {
    "changed": "bold dark_orange3",
    "reworded": "dodger_blue1",
    "added": "green",
    "removed": "red",
    "same": "dim",
    "moved": "orchid",
}
_BRACKETS = {"source": ("[-", "-]"), "target": ("{+", "+}")}
_WORDS = {
    "changed": {"source": "bold reverse red", "target": "bold reverse green"},
    "reworded": {"source": "strike red", "target": "green"},
    "moved": {"source": "strike orchid", "target": "orchid"},
}
_LEAST_KEPT = 0.55
"""With less than this share of its text kept, a sentence reads better as two lines."""


def show_diff(revisions: Sequence[Revision], out: TextIO) -> None:
    console = Console(file=out, highlight=False)
    is_plain = console.color_system is None or console.no_color
    for revision in revisions:
        if names := revision.versions.names:
            is_kept = all(own.status == "same" and not own.moved for own in revision.differences)
            if is_kept and names.old == names.new:
                continue
            name, became = (printable(names.first), "bold underline"), printable(fate(revision))
            _print(console, Text(), Text.assemble(name, became and f" ({became})"))
        for margin, line in _document(revision, is_plain):
            _print(console, margin, line)
        console.print()
    found = counts(revisions).items()
    parts = [Text(f"{n:,} {name}", _COLOURS[name] if n else "dim") for name, n in found]
    _print(console, Text(), Text(", ").join(parts))


def _print(console: Console, margin: Text, line: Text) -> None:
    """On a terminal, the line wraps clear of its margin. In a file it stays one line."""
    parts = line.wrap(console, console.width - len(margin)) if console.is_terminal else [line]
    for part in parts:
        part.rstrip()
        console.print(Text.assemble(margin, part), soft_wrap=True)
        margin = Text(" " * len(margin))


def _document(revision: Revision, is_plain: bool) -> Iterator[tuple[Text, Text]]:
    """Before a difference, a line with its headings, unless the one before had the same."""
    shown = ""
    for is_folded, group in groupby(revision.differences, is_quiet):
        run = list(group)
        is_context = len(run) == 1 and _place(revision, run[0]) == shown
        if is_folded and (not is_context or block_of(revision, run[0]).cell):
            yield Text("  "), Text(f"… {unchanged(run)}", "dim")
            continue
        for difference in run:
            place, cell = _place(revision, difference), block_of(revision, difference).cell
            if place != shown:
                yield Text("# ", "bold"), Text(printable(place or "body"), "bold")
                shown = place
            lines = list(_lines(difference, is_plain))
            headers = [cell.row_header, cell.column_header] if cell else []
            if name := ", ".join(map(short, filter(None, headers))):
                margin, line = lines[0]
                lines[0] = margin, Text.assemble((printable(f"{name}: "), "dim"), line)
            yield from lines


def _place(revision: Revision, difference: Difference) -> str:
    side, number = standing(revision, difference)
    return " › ".join(revision.placing.outlines[side].trail(number))


def _lines(difference: Difference, is_plain: bool) -> Iterator[tuple[Text, Text]]:
    status = difference.status
    margin, indent = Text(f"{_SIGNS[status]} ", _COLOURS[status]), Text("    ")
    old, new = pieces(difference, "source"), pieces(difference, "target")
    if difference.source == difference.target or not (old and new):
        yield margin, Text(printable((old or new)[0].text), _COLOURS[status])
    elif _reads_as_one(old, new):
        yield margin, _merged(old, new, is_plain)
    else:
        yield margin, Text().join(_styled(piece, "source", is_plain) for piece in old)
        yield Text("→ ", margin.style), Text().join(_styled(p, "target", is_plain) for p in new)
    for kind, words in notes(difference):
        yield indent, Text.assemble((kind and f"{kind}: ", _COLOURS["changed"]), printable(words))
    if difference.where_before:
        places = printable(" → ".join(both_places(difference)))
        yield indent, Text.assemble(("moved: ", _COLOURS["changed"]), places)
    elif difference.moved and difference.source_places:
        was = difference.source_places[0] + 1
        yield indent, Text(f"moved: was sentence {was:,}", _COLOURS["moved"])


def _reads_as_one(old: Sequence[Piece], new: Sequence[Piece]) -> bool:
    kept = _kept(old)
    whole = sum(len(piece.text.replace(" ", "")) for piece in (*old, *new))
    return kept == _kept(new) and _LEAST_KEPT * whole <= 2 * len(kept) < whole


def _kept(side: Sequence[Piece]) -> str:
    """The characters outside any edit, without the spaces."""
    return "".join(piece.text.replace(" ", "") for piece in side if not piece.edit)


def _gaps(side: Sequence[Piece], name: str, is_plain: bool) -> list[Text]:
    """The spaces and edits before each kept character, and after the last."""
    gaps = [Text()]
    for piece in side:
        if piece.edit:
            gaps[-1].append(_styled(piece, name, is_plain))
            continue
        for character in piece.text:
            if character == " ":
                gaps[-1].append(" ")
            else:
                gaps.append(Text())
    return gaps


def _merged(old: Sequence[Piece], new: Sequence[Piece], is_plain: bool) -> Text:
    """The kept text once, with the old words before those that took their place."""
    line = Text()
    gaps = _gaps(old, "source", is_plain), _gaps(new, "target", is_plain)
    for gone, come, character in zip(*gaps, [*printable(_kept(new)), ""], strict=True):
        if not gone.plain.strip():
            line.append(come)
        elif not come.plain.strip():
            line.append(gone)
        else:
            gone.rstrip()
            line.append(gone).append("" if is_plain else " ")
            line.append(come[1:] if come.plain.startswith(" ") else come)
        line.append(character)
    return line


def _styled(piece: Piece, side: str, is_plain: bool) -> Text:
    text = printable(piece.text)
    if piece.edit is None:
        return Text(text)
    if is_plain:
        return Text(text.join(_BRACKETS[side]))
    return Text(text, _WORDS[piece.weight][side])
