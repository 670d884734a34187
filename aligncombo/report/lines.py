"""Pairs, verdicts and paraphrases: for reading on a terminal, or else as JSON Lines or a sheet."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aligncombo.formats.jsonl import line_of
from aligncombo.formats.result_rows import PAIR_KEYS, write_answers
from aligncombo.formats.sheet_writing import SheetRow, sheet_format, write_sheet
from aligncombo.report.progress import progress
from aligncombo.report.terminal import printable
from aligncombo.storage.files import open_output

if TYPE_CHECKING:
    from aligncombo.documents.pairs import Pair
    from aligncombo.generation.paraphraser import Paraphrases
    from aligncombo.recognition.recognizer import Verdict


def _on_terminal(path: Path | None) -> bool:
    return path is None and sys.stdout.isatty()


def _usual_format(path: Path | None) -> str:
    return sheet_format(path) or ("text" if _on_terminal(path) else "jsonl")


def write_pairs(pairs: Iterable["Pair"], path: Path | None, name: str | None) -> None:
    name = name or _usual_format(path)
    if name not in ("text", "jsonl"):
        write_sheet((SheetRow(pair.as_object()) for pair in pairs), path, name, PAIR_KEYS)
        return
    with open_output(path) as out:
        for pair in pairs:
            if name == "jsonl":
                out.write(line_of(dict(pair.as_object())))
            else:
                head = f"{pair.id}  {pair.score:.2f}  {pair.document or ''}".rstrip()
                lines = head, f"    {pair.source}", f"    {pair.target}"
                print(*map(printable, lines), sep="\n", file=out)


def write_lines(
    items: Iterable[Any],
    show: Callable[[Any], list[str]],
    path: Path | None,
    name: str | None,
    doing: str,
    unit: str,
) -> None:
    name = name or _usual_format(path)
    items = items if _on_terminal(path) else progress(items, doing, unit=unit)
    if name != "text":
        write_answers(items, path, name)
        return
    with open_output(path) as out:
        for item in items:
            print(*map(printable, show(item)), sep="\n", file=out)


def show_verdict(verdict: "Verdict") -> list[str]:
    reasons = {f"only in the {side}": words for side, words in (verdict.unaligned or {}).items()}
    holds = verdict.label in ("paraphrase", "entailment")
    reasons["changed, but outweighed" if holds else "changed"] = verdict.changes or ()
    if verdict.unsupported_text is not None:  # a summary may leave out and reorder what it likes
        reasons = {"changed": () if holds else verdict.changes or ()}
        reasons["unsupported"] = tuple(f"“{words}”" for words in verdict.unsupported_text)
    head = f"{verdict.id}  {verdict.label}  {verdict.probability:.2f}"
    return [head, *(f"    {title}: {' '.join(words)}" for title, words in reasons.items() if words)]


def show_paraphrases(found: "Paraphrases") -> list[str]:
    listed = [f"    {score:.2f}  {text}" for text, score in found.paraphrases]
    return [f"{found.id}  {found.source}", *(listed or ["    (no paraphrase)"])]
