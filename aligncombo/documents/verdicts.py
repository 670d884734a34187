"""What the documents themselves settle about a pair, before and after the judge of meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from aligncombo.alignment.sentence_matching.matching import Match
from aligncombo.core.blocks import Block, Mark
from aligncombo.core.edits import Edit
from aligncombo.core.spans import Chars, Span
from aligncombo.documents.numbering import Numbering
from aligncombo.documents.outline import short
from aligncombo.documents.placing import Placing
from aligncombo.documents.splitting import Document
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize

RENUMBERED = "numbering"
STYLES = ("struck", "raised", "lowered")
"""The kinds of edit that a note explains, since they are of signs such as `~~`."""
_SIGN = re.compile(r"(?<=\d)[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+|[☐☑☒]|\[hidden:")
"""A power, a checkbox, or the start of hidden text. The readers spell these without a mark."""


@dataclass
class Verdict:
    """`question` has the texts that the judge must compare: the ends of `source` and `target`.

    `blamed` has what changes the meaning whatever the judge says: a kind, a side and characters.
    """

    source: str
    target: str
    lang: str
    edits: list[Edit] = field(default_factory=list)
    question: tuple[str, str] | None = None
    blamed: list[tuple[str, int, Chars]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_change: bool = False

    def answer(self, edits: Sequence[Edit] | None) -> None:
        """With the judge's edits, or None if it passed over the pair."""
        if edits is None or self.question is None:
            self.flag("too long to judge")
            return
        wholes = self.source, self.target
        starts = [len(whole) - len(end) for whole, end in zip(wholes, self.question, strict=True)]
        skipped = [whole[:start] for whole, start in zip(wholes, starts, strict=True)]
        tokens = [len(tokenize(text, language(self.lang)).tokens) for text in skipped]
        self.edits += [_shifted(edit, starts, tokens) for edit in edits]

    def flag(self, note: str | None = None) -> None:
        self.is_change = True
        self.notes += [note] if note else []

    def final_edits(self) -> tuple[Edit, ...]:
        return tuple(map(self._with_blame, self.edits))

    def _with_blame(self, edit: Edit) -> Edit:
        for kind, side, (start, end) in self.blamed:
            chars = (edit.source_chars, edit.target_chars)[side]
            if chars and chars[0] < end and start < chars[1]:
                return edit._replace(kind=kind, same_meaning=0.0)
        return edit


class Verdicts:
    def __init__(self, old: Document, new: Document, placing: Placing) -> None:
        self._old, self._new, self._placing = old, new, placing
        self._numbering = Numbering(old, new, placing)
        self._tables = {both.old.number: both for both in placing.tables}

    def __call__(self, match: Match) -> Verdict:
        old, new = self._old, self._new
        verdict = Verdict(old.passage(match.source), new.passage(match.target), old.lang)
        if verdict.source != verdict.target:
            self._compare_texts(verdict, match)
            _compare_signs(verdict)
        self._compare_marks(verdict, match)
        self._compare_places(verdict, match)
        return verdict

    def _compare_texts(self, verdict: Verdict, match: Match) -> None:
        source, target, lang = verdict.source, verdict.target, verdict.lang
        ours, theirs = self._old.sentences[match.source[0]], self._new.sentences[match.target[0]]
        blocks = self._old.blocks[ours.block], self._new.blocks[theirs.block]
        is_renumbered = ours.label != theirs.label
        may_skip_label = is_renumbered and self._numbering.only_counts(ours.label, theirs.label)
        rests = source[len(ours.label) :].lstrip(), target[len(theirs.label) :].lstrip()
        is_kept = len(match.source) == len(match.target) == 1 and (
            theirs.wording in (ours.wording, self._numbering.followed(ours.wording))
        )
        if any(block.kind == "unread" for block in blocks):
            verdict.flag("differs, and cannot be read")
        elif any(block.kind == "code" for block in blocks):
            verdict.edits = plain_edits(source, target, lang, "code", 0.0)
            verdict.flag(None if verdict.edits else "its spacing differs")
        elif (is_kept and (may_skip_label or not is_renumbered)) or self._counts_rows(blocks[0]):
            verdict.edits = plain_edits(source, target, lang, RENUMBERED, 1.0)
        elif may_skip_label and all(rests):
            verdict.edits = plain_edits(ours.label, theirs.label, lang, RENUMBERED, 1.0)
            verdict.question = rests if rests[0] != rests[1] else None
        else:
            verdict.question = source, target
        if is_renumbered and (words := self._numbering.stale_reference(ours)):
            verdict.flag(f"the text still refers to “{words}”")
            labels = enumerate((ours.label, theirs.label))
            verdict.blamed += [("reference", side, (0, len(label))) for side, label in labels]

    def _counts_rows(self, block: Block) -> bool:
        both = self._tables.get(block.cell.table) if block.cell else None
        is_number = bool(block.cell and block.cell.column == 0 and block.cell.row > 0)
        return is_number and both is not None and both.has_row_numbers

    def _compare_marks(self, verdict: Verdict, match: Match) -> None:
        """An address, a called note, code, and struck or raised words are compared exactly."""
        marks = self._old.marks(match.source), self._new.marks(match.target)
        if not any(marks):
            return
        texts = verdict.source, verdict.target
        keyed = [
            [(mark.kind, self._content(side, mark, text)) for mark in marks[side]]
            for side, text in enumerate(texts)
        ]
        for side in (0, 1):
            lone = Counter(keyed[side]) - Counter(keyed[1 - side])
            for mark, key in zip(marks[side], keyed[side], strict=True):
                is_restyled = mark.kind == "code" and _has_words(texts[1 - side], key[1])
                if key not in lone or is_restyled:
                    continue
                kind = "note" if mark.kind == "call" else mark.kind
                verdict.blamed.append((kind, side, _telling_chars(mark)))
                if kind in STYLES:
                    verdict.flag(f"“{short(key[1])}” {('was', 'is')[side]} {kind}")
                elif verdict.source == verdict.target and not verdict.notes:
                    verdict.flag(f"it leads to another {kind}")
                else:
                    verdict.flag()

    def _content(self, side: int, mark: Mark, text: str) -> str:
        if mark.kind == "call":
            return self._numbering.note(side, text[slice(*mark.chars)])
        return mark.address if mark.kind == "link" else text[slice(*mark.words)]

    def _is_in_another_note(self, match: Match) -> bool:
        old_outline, new_outline = self._placing.outlines
        ours = old_outline.note_labels[self._old.sentences[match.source[0]].block]
        theirs = new_outline.note_labels[self._new.sentences[match.target[0]].block]
        return self._numbering.note(0, ours) != self._numbering.note(1, theirs)

    def _compare_places(self, verdict: Verdict, match: Match) -> None:
        ours, theirs = self._old.block_at(match.source[0]), self._new.block_at(match.target[0])
        if match.source in self._placing.displaced:
            verdict.flag()
        elif ours.part == "note" and self._is_in_another_note(match):
            verdict.flag("it was in another note")
        elif ours.cell and theirs.cell and (both := self._tables.get(ours.cell.table)):
            if not both.covers_the_same(ours.cell, theirs.cell):
                verdict.flag("the cell spans other rows or columns")
        elif _role(ours) != _role(theirs) and len(match.source) == len(match.target):
            verdict.notes.append(f"was {_role(ours)}, is {_role(theirs)}")


def _compare_signs(verdict: Verdict) -> None:
    found = [list(_SIGN.finditer(text)) for text in (verdict.source, verdict.target)]
    if [sign[0] for sign in found[0]] != [sign[0] for sign in found[1]]:
        verdict.flag()
        verdict.blamed += [("symbol", k, sign.span()) for k in (0, 1) for sign in found[k]]


def _has_words(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(words)}(?![\w-])", text))


def _telling_chars(mark: Mark) -> Chars:
    has_address = mark.kind == "link" and mark.words[1] < mark.chars[1]
    return (mark.words[1], mark.chars[1]) if has_address else mark.chars


def _role(block: Block) -> str:
    if block.kind == "heading":
        return f"a heading of level {block.level}"
    if block.level:
        return "in a list" if block.level == 1 else f"in a list at depth {block.level}"
    return "code" if block.kind == "code" else "a paragraph"


def plain_edits(source: str, target: str, lang: str, kind: str, same_meaning: float) -> list[Edit]:
    """The tokens that differ, where no model is needed."""
    sides = [tokenize(text, language(lang)) for text in (source, target)]
    edits = []
    for spans in _between(sides[0].tokens, sides[1].tokens):
        a, b = (
            span and (side.offsets[span.start][0], side.offsets[span.end - 1][1])
            for side, span in zip(sides, spans, strict=True)
        )
        texts = a and source[slice(*a)], b and target[slice(*b)]
        edits.append(Edit(*spans, *texts, a, b, kind, same_meaning))
    return edits


def _between(
    ours: Sequence[str], theirs: Sequence[str]
) -> Iterator[tuple[Span | None, Span | None]]:
    kept = [(0, 0, 0), *map(tuple, LCSseq.opcodes(ours, theirs).as_matching_blocks())]
    for (i, j, size), (next_i, next_j, _) in pairwise(kept):
        a = Span(i + size, next_i) if i + size < next_i else None
        b = Span(j + size, next_j) if j + size < next_j else None
        if a or b:
            yield a, b


def _shifted(edit: Edit, chars: Sequence[int], tokens: Sequence[int]) -> Edit:
    def span(own: Span | None, by: int) -> Span | None:
        return own and Span(own.start + by, own.end + by)

    def offsets(own: Chars | None, by: int) -> Chars | None:
        return own and (own[0] + by, own[1] + by)

    return edit._replace(
        source_span=span(edit.source_span, tokens[0]),
        target_span=span(edit.target_span, tokens[1]),
        source_chars=offsets(edit.source_chars, chars[0]),
        target_chars=offsets(edit.target_chars, chars[1]),
    )
