"""A language's classes of phrases, as regular expressions over a sentence's words and labels.

In a definition, a word in lower case is itself, one in capitals is a label or an earlier class, and
`( | ) ? * + (?! (?=` have their usual sense. `'s/AUX` is a word with a label, and `…ez` any word
with that ending.

    NP := DET? ADJ* NOUN+       a class
    am <- 'm                    a contraction, which patterns read as the full word
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.spans import Span

_ATOM = re.compile(r"\(\?[!=]|[(|)?*+]|[^\s(|)?*+]+")
_LABEL = re.compile(r"[A-Z]+(?:\.[a-z]+)?")
SLOT = re.compile(r"(?P<slot>(?P<kind>[A-Z]+)\d)(?:\.(?P<form>[a-z]+))?")
"""`NP1`; or on a pattern's right side `VP1.ing`, with its verb in that form."""


class Unit(NamedTuple):
    """A token; or tokens that must stay together as they are, whose `word` is empty."""

    word: str
    label: str
    span: Span


class Grammar:
    def __init__(self, lines: Iterable[str]) -> None:
        self._classes = {"ANY": "[^ ]+ "}
        self._contractions: list[tuple[str, re.Pattern[str]]] = []
        for line in lines:
            name, sign, definition = line.split(None, 2)
            if sign == ":=":
                self._classes[name] = self._expression(definition)
            else:
                self._contractions.append((name, self.compile(definition)))

    def compile(self, definition: str) -> re.Pattern[str]:
        return re.compile(self._expression(definition))

    def _expression(self, definition: str) -> str:
        return "".join(map(self._atom, _ATOM.findall(definition)))

    def _atom(self, atom: str) -> str:
        if atom[0] in "(|)?*+":
            return "(?:" if atom == "(" else atom
        if slot := SLOT.fullmatch(atom):
            return f"(?P<{atom}>{self._atom(slot['kind'])})"
        if atom in self._classes:
            return f"(?:{self._classes[atom]})"
        if _LABEL.fullmatch(atom):
            return rf"(?:[^ \t]*\t{re.escape(atom)}(?:\.[a-z]+)? )"
        word, _, label = atom.partition("/")
        spelling = re.escape(word).replace("…", r"[^ \t]*")
        return rf"(?:{spelling}\t{label}[^ ]* )"

    def expanded(self, units: Sequence[Unit]) -> list[Unit]:
        """With the full word for each contraction."""
        line, found, at = written(units), [], 0
        for unit in units:
            full = (word for word, own in self._contractions if own.match(line, at))
            found.append(unit._replace(word=next(full, unit.word)))
            at = line.index(" ", at) + 1
        return found


def written(units: Iterable[Unit]) -> str:
    """What the expressions read."""
    return "".join(f"{''.join(unit.word.split())}\t{unit.label} " for unit in units)


def place(match: re.Match[str], group: str | int = 0) -> Span:
    """In units."""
    return Span(*(match.string.count(" ", 0, at) for at in match.span(group)))


def find(expression: re.Pattern[str], units: Sequence[Unit]) -> Iterator[Span]:
    """The tokens of the match that begins at each unit."""
    line, at = written(units), 0
    for unit in units:
        if match := expression.match(line, at):
            yield Span(unit.span.start, units[place(match).end - 1].span.end)
        at = line.index(" ", at) + 1
