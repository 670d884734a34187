"""Rules as people type them: `a lot of NN1 = plenty of NN1`, `buy -> purchase`, and a score."""

import re
from collections import Counter
from collections.abc import Iterator

from aligncombo.core.entries import Entry
from aligncombo.formats.tables.numbers import chances, phrases, probability

EXAMPLE = "a lot of NN1 = plenty of NN1"
_ARROW = re.compile(r"(<->|↔|->|→|=(?!>))")
_PASTED_SPACE = re.compile(r"(?<!\d)\xa0|\xa0(?!\d)")


def detect(line: str) -> bool:
    phrase = line.partition("\t")[0]
    return not line.startswith("#") and len(_ARROW.findall(phrase)) == 1 and "=>" not in line


def parse(line: str, dropped: Counter[str]) -> Iterator[Entry]:
    if line.lstrip().startswith("#"):
        return
    rule, _, number = _PASTED_SPACE.sub(" ", line).strip().partition("\t")
    if len(parts := _ARROW.split(rule)) != 3:
        raise ValueError("expected two phrases around one = or ->")
    source, target = phrases(parts[0], parts[2])
    score = probability(number) if number else None
    yield Entry(source, target, score=score)
    if parts[1] not in ("->", "→"):
        yield Entry(target, source, score=score)


def text(entry: Entry, mutual: bool) -> str | None:
    both = f"{entry.source} {entry.target}"
    if _ARROW.search(both) or any(mark in both for mark in ("\t", "=>", "#")):
        return None
    score = chances(entry)[0] if entry.score is None else entry.score
    return f"{entry.source} -> {entry.target}\t{score:.4g}\n"
