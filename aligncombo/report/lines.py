"""Verdicts and paraphrases: for reading on a terminal, or else as JSON Lines or a sheet."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aligncombo.formats.result_rows import write_answers
from aligncombo.formats.sheet_writing import sheet_format
from aligncombo.report.progress import progress
from aligncombo.report.terminal import printable
from aligncombo.storage.files import open_output

if TYPE_CHECKING:
    from aligncombo.generation.paraphraser import Paraphrases
    from aligncombo.recognition.recognizer import Verdict


def write_lines(
    items: Iterable[Any],
    show: Callable[[Any], list[str]],
    path: Path | None,
    name: str | None,
    doing: str,
    unit: str,
) -> None:
    on_terminal = path is None and sys.stdout.isatty()
    name = name or sheet_format(path) or ("text" if on_terminal else "jsonl")
    items = items if on_terminal else progress(items, doing, unit=unit)
    if name != "text":
        write_answers(items, path, name)
        return
    with open_output(path) as out:
        for item in items:
            print(*map(printable, show(item)), sep="\n", file=out)


def show_verdict(verdict: "Verdict") -> list[str]:
    reasons = {f"only in the {side}": words for side, words in (verdict.unaligned or {}).items()}
    reasons["changed"] = verdict.changes or ()
    head = f"{verdict.id}  {verdict.label}  {verdict.probability:.2f}"
    return [head, *(f"    {title}: {' '.join(words)}" for title, words in reasons.items() if words)]


def show_paraphrases(found: "Paraphrases") -> list[str]:
    listed = [f"    {score:.2f}  {text}" for text, score in found.paraphrases]
    return [f"{found.id}  {found.source}", *(listed or ["    (no paraphrase)"])]
