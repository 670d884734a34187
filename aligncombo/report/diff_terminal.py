"""A diff for a terminal: a word diff in which changes of meaning stand out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.text import Text

from aligncombo.pairing.differences import Difference, Revision, changes_meaning
from aligncombo.report.diff_pieces import (
    Piece,
    counts,
    kind_name,
    note,
    pieces,
    stretches,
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
_WORDS = {"source": "red strike", "target": "green"}
_LEAST_KEPT = 0.5
"""With less than this share of its text kept, a sentence reads better as two lines."""


def show_diff(revisions: Sequence[Revision], out: TextIO) -> None:
    console = Console(file=out, highlight=False)
    is_plain = console.color_system is None or console.no_color
    for revision in revisions:
        runs = stretches(revision.differences)
        if len(revisions) > 1:
            if all(is_untouched for is_untouched, _ in runs):
                continue
            _print(console, Text(), Text(printable(revision.name), "bold underline"))
        for is_untouched, run in runs:
            if is_untouched:
                _print(console, Text("  "), Text(f"… {unchanged(run)}", "dim"))
                continue
            for difference in run:
                for margin, line in _lines(difference, is_plain):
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


def _lines(difference: Difference, is_plain: bool) -> Iterator[tuple[Text, Text]]:
    status = difference.status
    margin, indent = Text(f"{_SIGNS[status]} ", _COLOURS[status]), Text("    ")
    old, new = pieces(difference, "source"), pieces(difference, "target")
    if status == "same" or not (old and new):
        yield margin, Text(printable((old or new)[0].text), _COLOURS[status])
    elif difference.edits and min(map(_kept_share, (old, new))) >= _LEAST_KEPT:
        yield margin, _merged(old, new, is_plain)
    else:
        yield margin, Text().join(_styled(piece, "source", is_plain) for piece in old)
        yield Text("→ ", margin.style), Text().join(_styled(p, "target", is_plain) for p in new)
    for edit in filter(changes_meaning, difference.edits):
        kind = f"{kind_name(edit.kind)}: ", _COLOURS["changed"]
        yield indent, Text.assemble(kind, printable(note(edit)))
    if difference.moved and difference.source_places:
        was = difference.source_places[0] + 1
        yield indent, Text(f"moved: was sentence {was:,}", _COLOURS["moved"])


def _kept_share(side: Sequence[Piece]) -> float:
    kept = sum(len(piece.text) for piece in side if not piece.edit)
    return kept / sum(len(piece.text) for piece in side)


def _merged(old: Sequence[Piece], new: Sequence[Piece], is_plain: bool) -> Text:
    """The new text, with the old words before those that took their place."""
    # Both sides keep the same characters but for spaces, so a count of them is a shared position.
    gone: dict[int, list[Text]] = defaultdict(list)
    position = 0
    for piece in old:
        if piece.edit:
            gone[position].append(_styled(piece, "source", is_plain))
        else:
            position += len(piece.text.replace(" ", ""))
    line, position = Text(), 0

    def add_gone(before: str) -> None:
        if words := [own for place in sorted(gone) if place <= position for own in gone.pop(place)]:
            is_after_word = line.plain[-1:] not in ("", " ")
            line.append(" " if is_after_word and words[0].plain[:1].isalnum() else "")
            line.append(Text(" ").join(words)).append(before)

    for piece in new:
        if piece.edit:
            add_gone("" if is_plain else " ")
            line.append(_styled(piece, "target", is_plain))
            continue
        for character in printable(piece.text):
            if character != " ":
                add_gone(" " if character.isalnum() else "")
                position += 1
            line.append(character)
    add_gone("")
    return line


def _styled(piece: Piece, side: str, is_plain: bool) -> Text:
    text = printable(piece.text)
    if piece.edit is None:
        return Text(text)
    if is_plain:
        return Text(text.join(_BRACKETS[side]))
    if piece.weight == "moved":
        return Text(text, _COLOURS["moved"] + (" strike" if side == "source" else ""))
    return Text(text, _WORDS[side] + (" bold reverse" if piece.weight == "changed" else ""))
