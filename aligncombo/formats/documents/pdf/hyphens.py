"""Joins lines, and tells a hyphen that only breaks a word from one that belongs to it."""

import re
from collections.abc import Iterable, Sequence

from aligncombo.formats.documents.drafts import PLAIN, Run
from aligncombo.formats.documents.pdf.model import Line

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<![\w-])[\w-]*\w(?=[-‐]$)")
_PREFIXES = {"non", "self", "well", "half", "third", "long", "short"}
_PREFIXES |= set("twenty thirty forty fifty sixty seventy eighty ninety".split())


class Joiner:
    """Goes by how the document spells the word elsewhere."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        is_rest = False
        for line in lines:
            is_broken = line.text.endswith(("-", "‐"))
            words = _WORD.findall(line.text.lower())
            self._words.update(words[is_rest : len(words) - is_broken])
            is_rest = is_broken

    def joined(self, lines: Sequence[Line]) -> list[Run]:
        runs = list(lines[0].runs)
        for before, line in zip(lines, lines[1:], strict=False):
            head, tail = _BROKEN.search(before.text), _WORD.match(line.text)
            if head and tail:
                while not runs[-1][0].strip():
                    runs.pop()
                text = runs[-1][0].rstrip()
                runs[-1] = text if self._belongs(head[0], tail[0]) else text[:-1], runs[-1][1]
            else:
                runs.append((" ", PLAIN))
            runs += line.runs
        return runs

    def _belongs(self, head: str, tail: str) -> bool:
        if (
            not (head[-1].isalpha() and tail[0].isalpha())
            or head[-1].islower() != tail[0].islower()
        ):
            return True
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return True
        if head + tail in self._words:
            return False
        are_words = min(len(head), len(tail)) > 2 and {head, tail} <= self._words
        return are_words or head in _PREFIXES or "-" in head + tail or len(head) == 1
