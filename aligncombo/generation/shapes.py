"""Patterns that change a whole sentence's shape: `where is NP1 ? -> where can I find NP1 ?`.

The left side is an expression of the grammar. It ends in `.` for a statement, in `?` for a question
that may lack its mark, and in `??` for one that only its mark shows. `|` parts the right sides, and
`~` marks one that adds little or is less safe.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from aligncombo.core.spans import Span
from aligncombo.generation.edits import Edit, apply, as_inner, is_clitic, liaison, with_capital
from aligncombo.generation.grammar import SLOT, Grammar, Unit, place, written
from aligncombo.generation.reading import (
    FOLDER,
    grammar_of,
    lines_of,
    units_of,
    verb_forms,
    written_out,
)
from aligncombo.generation.source import Source

SAFE, MOVED, LESS_SAFE = 0.96, 0.88, 0.84
LONGEST = 24
"""In units. The slots of a longer sentence are too often cut in the wrong place, so only
a pattern with the slot `ALL1` applies to it."""
MARKS = frozenset(".?!")
_ENDINGS = {".": ("", ".", "!"), "?": ("", "?"), "??": ("?",)}
_MOST = 8
_QUOTES = frozenset("\"'«:")


class Pattern:
    def __init__(self, line: str, grammar: Grammar) -> None:
        left, right = line.split(" -> ")
        self._left, _, self.mark = left.rpartition(" ")
        self._grammar = grammar
        self.targets = [
            (target.lstrip("~").split(), LESS_SAFE if target[0] == "~" else SAFE)
            for target in right.split(" | ")
        ]
        self.takes_any_length = "ALL1" in self._left
        outside = re.sub(r"\(.*\)|\S+[?*]", " ", self._left).split()
        self.words = {word for word in outside if word.isalpha() and word.islower()}
        """A sentence without one of these cannot match."""

    @cached_property
    def expression(self) -> re.Pattern[str]:
        return self._grammar.compile(self._left)


@dataclass(frozen=True)
class Shape:
    """A pattern's right side, for the sentence with these `units` and this `mark` after them."""

    source: Source
    units: Sequence[Unit]
    mark: str
    target: Sequence[str]
    fillers: Mapping[str, Span]
    confidence: float

    def allows(self, edit: Edit) -> bool:
        """Whether it lies in a slot, or else outside the sentence."""
        start, end = self._characters(self.units)
        slots = (self._characters(self._kept(slot)) for slot in self._slots() if self._kept(slot))
        is_inside = any(a <= edit.start and edit.end <= b for a, b in slots)
        return is_inside or edit.end < start or end < edit.start

    def is_possible(self) -> bool:
        """Whether each verb has the form that is asked for."""
        return all(self._verb(slot) for slot in self._slots() if slot["form"])

    def apply(self, edits: Sequence[Edit]) -> str:
        """The whole text in this shape, with edits that it allows."""
        source, sentence = self.source, self.source.sentence
        text = _joined(
            [word for item in self.target[:-1] for word in self._words(item, edits)], source
        )
        if "’" in sentence.text and "'" not in sentence.text:
            text = text.replace("'", "’")
        first = self.units[0].span.start
        opens_with_code = text.startswith(tuple(self._text([u]) for u in self.units if not u.word))
        has_capital = sentence.tokens[first][0].isupper() and first in source.openings
        if has_capital and not opens_with_code:
            text = with_capital(text)
        start, end = self._characters(self.units)
        outside = [edit for edit in edits if edit.end < start or end < edit.start]
        if self.mark and (self.mark == "?") != (self.target[-1] == "?"):
            new, end = self.target[-1], sentence.offsets[self.units[-1].span.end][1]
            text += new if new in source.language.closing_marks else f" {new}"
        return apply(sentence.text, [Edit(start, end, text, self.confidence), *outside])

    def _slots(self) -> Iterator[re.Match[str]]:
        return filter(None, map(SLOT.fullmatch, self.target))

    def _kept(self, slot: re.Match[str]) -> Sequence[Unit]:
        """The slot's units, but for a first one that gets another form or is written out."""
        start, end = self.fillers[slot["slot"]]
        if start == end:
            return ()
        first = self.units[start]
        is_short = first.word not in ("", self.source.sentence.words[first.span.start])
        return self.units[start + bool(slot["form"] or is_short) : end]

    def _verb(self, slot: re.Match[str]) -> str:
        word = self.units[self.fillers[slot["slot"]].start].word
        return verb_forms(self.source.language.code).get(word, {}).get(slot["form"], "")

    def _words(self, item: str, edits: Sequence[Edit]) -> list[str]:
        """What a word or a slot of the right side becomes."""
        capitalised = self.source.language.capitalised
        if not (slot := SLOT.fullmatch(item)):
            return [with_capital(item) if with_capital(item) in capitalised else item]
        start, end = self.fillers[slot["slot"]]
        if start == end:
            return []
        kept, first = self._kept(slot), self.units[start]
        if len(kept) < end - start:
            word = self._verb(slot) if slot["form"] else first.word
            return [word, self._text(kept, edits)] if kept else [word]
        text = self._text(kept, edits)
        if self._text([first]) in capitalised:
            return [text]
        return [as_inner(text, self.source, first.span.start)]

    def _characters(self, units: Sequence[Unit]) -> tuple[int, int]:
        offsets = self.source.sentence.offsets
        return offsets[units[0].span.start][0], offsets[units[-1].span.end - 1][1]

    def _text(self, units: Sequence[Unit], edits: Sequence[Edit] = ()) -> str:
        start, end = self._characters(units)
        inside = (edit for edit in edits if start <= edit.start and edit.end <= end)
        text = self.source.sentence.text
        return apply(text[:end], inside)[start:]


def shapes_of(source: Source) -> list[Shape]:
    """The safest few of the shipped shapes that fit."""
    found = () if source.sentence.text.isupper() else _matches(source)
    possible = filter(Shape.is_possible, found)
    return sorted(possible, key=lambda shape: -shape.confidence)[:_MOST]


def _matches(source: Source) -> Iterator[Shape]:
    lang = source.language.code
    for units, mark in sentences_of(units_of(source)):
        if lead := grammar_of(lang).compile("LEAD").match(written(units)):
            units = units[place(lead).end :]
        if not units or units[0].span.start in source.titled:
            continue
        yield from _moves(source, units, mark)
        line, words = written(units), {unit.word for unit in units}
        for pattern in patterns(lang):
            if mark not in _ENDINGS[pattern.mark] or not pattern.words <= words:
                continue
            if len(units) > LONGEST and not pattern.takes_any_length:
                continue
            if match := pattern.expression.fullmatch(line):
                fillers = {name: place(match, name) for name in match.groupdict()}
                for target, score in pattern.targets:
                    yield Shape(source, units, mark, target, fillers, score)


def _moves(source: Source, units: Sequence[Unit], mark: str) -> Iterator[Shape]:
    """A statement with a phrase of time or circumstance moved to its front, or from there."""
    words, lang = source.sentence.words, source.language.code
    if mark not in (".", "!") or not _QUOTES.isdisjoint(words):
        return
    places = {unit.span.start: k for k, unit in enumerate(units)} | {units[-1].span.end: len(units)}
    for first, last in source.adverbials():
        phrase = written(written_out(words[first:last], lang))
        if not {first, last} <= {*places} or not grammar_of(lang).compile("MOVES").fullmatch(
            phrase
        ):
            continue
        start, end = places[first], places[last]
        rest = end + (words[last : last + 1] == (",",))
        if not start and source.is_name(first):
            continue  # it may be a word that would wrongly keep its capital
        if not start and grammar_of(lang).compile("REST").fullmatch(written(units[rest:])):
            fillers = {"ALL1": Span(0, end), "ALL2": Span(rest, len(units))}
            yield Shape(source, units, mark, ["ALL2", "ALL1", "."], fillers, MOVED)
        elif start and "," not in words[:first] and units[0].label != "CCONJ":
            fillers = {
                "ALL1": Span(0, start),
                "ALL2": Span(start, end),
                "ALL3": Span(end, len(units)),
            }
            yield Shape(source, units, mark, ["ALL2", ",", "ALL1", "ALL3", "."], fillers, MOVED)


@cache
def patterns(lang: str) -> list[Pattern]:
    files = FOLDER / f"shapes.{lang}.txt", FOLDER / f"learned-shapes.{lang}.txt"
    return [Pattern(line, grammar_of(lang)) for path in files for line in lines_of(path)]


def _joined(words: Sequence[str], source: Source) -> str:
    """Only the seams are touched, since a slot may hold code."""
    language, text = source.language, ""
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_hyphenated = not {before, word}.isdisjoint(language.pronoun_hyphens)
        if after and not is_hyphenated:
            word = liaison(word, after, source) or word
        is_elided = language.elides and text.endswith(("'", "’"))
        is_attached = is_hyphenated or is_elided or is_clitic(word, language) or word[0] in ",;"
        text += word if is_attached or not text else f" {word}"
    return text


def sentences_of(units: Sequence[Unit]) -> Iterator[tuple[Sequence[Unit], str]]:
    """Each one's units, and the mark after them if there is one."""
    start = 0
    for k, unit in enumerate(units):
        if unit.word in MARKS:
            yield units[start:k], unit.word
            start = k + 1
    if start < len(units):
        yield units[start:], ""
