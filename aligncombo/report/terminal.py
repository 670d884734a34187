"""Results on a terminal, each phrase pair in its own colour."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from aligncombo.core.drawing import by_token, equation, spaces
from aligncombo.core.edits import THRESHOLD, Edit, wording
from aligncombo.core.results import Result
from aligncombo.core.spans import Span

# Mid-tones, which read on light and dark backgrounds. The list below says the same without colour.
_COLOURS = ("dodger_blue1", "dark_orange3", "dark_cyan", "orchid", "dark_goldenrod", "slate_blue1")
_CONTRASTS = {"opposite": "opposites", "value": "different values"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def show_results(results: Iterable[Result], out: TextIO) -> None:
    console = Console(file=out, highlight=False)
    for result in results:
        styled = list(zip(result.phrases, cycle(f"bold {colour}" for colour in _COLOURS)))
        sources = [(phrase.source_span, style) for phrase, style in styled]
        targets = [(phrase.target_span, style) for phrase, style in styled]
        console.print(Text(f"{printable(result.id)}  score {result.score:.2f}", "dim"))
        gaps = spaces(result, 0), spaces(result, 1)
        console.print(_sentence(result.source, gaps[0], {i for i, _ in result.links}, sources))
        console.print(_sentence(result.target, gaps[1], {j for _, j in result.links}, targets))
        table = Table.grid(padding=(0, 2))
        for phrase, style in styled:
            both = equation(phrase.source_text, phrase.target_text, phrase.differs)
            probability = "" if phrase.probability is None else f"{phrase.probability:.2f}"
            notes = Text(", ".join(phrase.aligners), "dim")
            if phrase.differs:
                notes = Text.assemble(notes, "  ", (_CONTRASTS[phrase.differs], "bold red"))
            table.add_row(" ", Text(printable(both), style), probability, notes)
        console.print(table)
        if result.edits:
            console.print(_edits(result.edits))
        console.print()


def _edits(edits: Sequence[Edit]) -> Table:
    table = Table.grid(padding=(0, 2))
    for edit in edits:
        style = "bold red" if edit.same_meaning < THRESHOLD else ""
        words = Text(printable(wording(edit.source_text, edit.target_text)), style)
        meaning = Text(f"same meaning {edit.same_meaning:.2f}", "dim")
        table.add_row(" ", words, edit.kind, meaning)
    return table


def _sentence(
    tokens: Sequence[str], gaps: list[str], linked: set[int], spans: list[tuple[Span, str]]
) -> Text:
    line, marks = Text(), by_token(len(tokens), spans)
    for k, gap in enumerate(gaps):
        line.append(gap).append(printable(tokens[k]), marks[k] or ("" if k in linked else "dim"))
    return line
