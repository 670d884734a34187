"""Finds what a sentence says of quantities, dates, bounds, obligation, negation and symbols."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from aligncombo.core.sentences import Sentence
from aligncombo.meaning.quantities import Quantities, Value
from aligncombo.meaning.vocabulary import Piece, Vocabulary, layers_of, pieces_of

_TABLES = ("idiom", "bound", "modality", "quantifier", "negation", "date", "symbol")
_TERM = re.compile(r"\w+(?:\+\+|[+#])")
_BRACKETED = re.compile(r"<(?![\s\d=.-])[^<>]*(?<!\s)>")
"""As in `<https://example.org>` and `<your name>`, where the signs compare nothing."""
_NUMBERING = re.compile(
    r"\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]+)[.)](?=\s+[^\s\d])"
    r"|\d{1,2}(?:\.\d{1,2})+(?=\s+[A-Z][a-z]{2})"
)
_REACH = 4
"""How many tokens away a negation or a bound still acts."""
_DENIED_BOUNDS = {"over": "at most", "under": "at least", "at least": "under"}
_DENIED_MODALS = {"must": "optional", "may": "forbidden", "forbidden": "may", "optional": "must"}


@dataclass(frozen=True)
class Mark:
    """Tokens that say one thing. A `weak` one may be left unsaid, as `about` or `all` may."""

    kind: str
    values: tuple[Value, ...]
    tokens: tuple[int, ...]
    weak: bool = False
    number: float | None = None
    flags: str = ""

    @property
    def name(self) -> str:
        return self.values[0].dimension

    def turned(self, name: str, other: "Mark") -> "Mark":
        """What the two say together."""
        tokens = tuple(sorted({*self.tokens, *other.tokens}))
        return replace(self, values=(Value(name),), tokens=tokens, weak=False)


def numbering(sentence: Sentence) -> range:
    """The tokens of a clause's own number, such as `6.` or `(b)`."""
    match = _NUMBERING.match(sentence.text)
    return range(sum(end <= match.end() for _, end in sentence.offsets) if match else 0)


def marks_of(sentence: Sentence, own: Vocabulary) -> list[Mark]:
    brackets = {at for m in _BRACKETED.finditer(sentence.text) for at in (m.start(), m.end() - 1)}
    silent = {k for k, (start, _) in enumerate(sentence.offsets) if start in brackets}
    silent.update(numbering(sentence))
    found = [mark for mark in _scan(sentence, own) if not silent.issuperset(mark.tokens)]
    ends, clause, clauses = {*own.words("clause_ends"), *",;:.!?"}, 0, []
    for word in sentence.words:
        clause += word in ends
        clauses.append(clause)
    grouped: dict[int, list[Mark]] = {}
    for mark in _with_openers(found, sentence.words, clauses, own):
        grouped.setdefault(clauses[mark.tokens[0]], []).append(mark)
    return [mark for marks in grouped.values() for mark in _composed(_placed(marks))]


def _scan(sentence: Sentence, own: Vocabulary) -> Iterator[Mark]:
    pieces, start = pieces_of(sentence), 0
    quantities, wordings = Quantities(pieces, own), own.wordings(*_TABLES)
    layers = layers_of(pieces)
    while start < len(pieces):
        end, names = wordings.longest(start, *layers)
        reading, piece = quantities.at(start), pieces[start]
        if reading and reading.end >= end:
            end = reading.end
            weak = end == start + 1 and piece.word in own.words("vague_numbers")
            weak |= reading.kind == "number" and piece.word in own.words("one")
            tokens = _tokens(pieces[start:end])
            yield Mark(reading.kind, reading.values, tokens, weak, reading.number)
        elif names:
            kind, name = names[0].split(":")
            plain = re.sub(r" (?:outer|onward|[#@?]+)", "", name)
            # In `no-fly zone`, the word is a part of another.
            is_whole = end == len(pieces) or pieces[end].token != pieces[end - 1].token
            if kind != "idiom" and (is_whole and not _is_inner(pieces, start) or kind == "symbol"):
                tokens = _tokens(pieces[start:end])
                yield Mark(kind, (Value(plain),), tokens, "?" in name, flags=name)
        elif _TERM.fullmatch(word := sentence.words[piece.token]):
            yield Mark("symbol", (Value(word),), (piece.token,))
            end = start + sum(other.token == piece.token for other in pieces[start:])
        elif unicodedata.category(piece.word[0]) in ("So", "Sm", "Sc"):
            yield Mark("symbol", (Value(piece.word),), (piece.token,), weak=True)
        start = max(end, start + 1)


def _is_inner(pieces: Sequence[Piece], k: int) -> bool:
    return k > 0 and pieces[k - 1].token == pieces[k].token


def _tokens(pieces: Sequence[Piece]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(piece.token for piece in pieces))


def _with_openers(
    marks: list[Mark], words: Sequence[str], clauses: Sequence[int], own: Vocabulary
) -> list[Mark]:
    """Where a negation has two parts, as `ne … pas` has, the second says which one it is."""
    taken = {k for mark in marks for k in mark.tokens}
    for opener in (k for k, word in enumerate(words) if word in own.words("negation_openers")):
        clause = [k for k in range(len(words)) if clauses[k] == clauses[opener]]
        parts = [m for m in marks if m.kind == "negation" and m.tokens[-1] in clause]
        parts = [m for m in parts if len(m.tokens) == 1 and m.tokens[0] < opener + 2 * _REACH]
        free = [k for k in clause if k not in taken]
        seconds = [k for k in free if words[k] in own.words("after_opener")]
        only = [k for k in free if k > opener and words[k] in own.words("restrictors")]
        if parts or seconds:
            tokens = {opener, *seconds[:1], *(m.tokens[0] for m in parts)}
            marks = [m for m in marks if m not in parts]
            marks.append(Mark("negation", (Value("not"),), tuple(sorted(tokens))))
        elif only:
            marks.append(Mark("bound", (Value("only"),), (opener, only[0])))
    return sorted(marks, key=lambda mark: mark.tokens[0])


def _gap(a: Mark, b: Mark) -> int:
    return min(abs(i - j) for i in a.tokens for j in b.tokens)


def _placed(marks: list[Mark]) -> list[Mark]:
    """Without the words that are bounds only beside a quantity, where there is none."""

    def is_placed(k: int, mark: Mark) -> bool:
        near = [m for m in marks[max(0, k - 1) : k + 2] if m.kind in ("number", "date")]
        following = [m for m in near if 0 <= m.tokens[0] - mark.tokens[-1] <= 2]
        if "@" in mark.flags:
            return any(m.kind == "date" for m in following)
        if "#" in mark.flags and mark.name in ("at least", "at most") and not mark.weak:
            return any(_gap(m, mark) <= _REACH for m in near)
        return "#" not in mark.flags or any(m.number != 1 or not m.weak for m in following)

    return [mark for k, mark in enumerate(marks) if is_placed(k, mark)]


def _reaches(negation: Mark, mark: Mark) -> bool:
    is_behind = "onward" in negation.flags and mark.tokens[0] < negation.tokens[0]
    return _gap(negation, mark) <= _REACH and not negation.weak and not is_behind


def _composed(marks: list[Mark]) -> list[Mark]:
    """A clause's marks, with each negation applied to what it denies."""
    negations = [m for m in marks if m.kind == "negation"]
    others = [m for m in marks if m.kind != "negation"]
    if len(negations) == 2 and _gap(*negations) <= 2 and not any(m.weak for m in negations):
        others.append(replace(negations[0].turned("twice", negations[1]), kind="idiom", weak=True))
        negations = []
    found = []
    for mark in others:
        near = [n for n in negations if _reaches(n, mark)]
        if mark.kind == "modality":
            found += _modal(mark, near, negations)
            continue
        before = [n for n in negations if n.tokens[0] < mark.tokens[0] and not n.weak]
        if mark.kind == "bound" and mark.name in _DENIED_BOUNDS and before:
            mark = mark.turned(_DENIED_BOUNDS[mark.name], before[-1])
            negations.remove(before[-1])
        elif mark.kind == "quantifier" and near:
            is_denied = near[0] in before
            if mark.name == "all" or (mark.name == "some" and not is_denied):
                mark = mark.turned("not all", near[0])
            elif mark.name == "most" and is_denied:
                mark = mark.turned("few", near[0])
                negations.remove(near[0])
        found.append(mark)
    return found + negations


def _modal(mark: Mark, near: list[Mark], negations: list[Mark]) -> list[Mark]:
    """`forbidden` and `may not` both become `must` and a negation, which joins `negations`."""
    is_outer = "outer" in mark.flags
    denying = [n for n in near if not is_outer or n.tokens[0] < mark.tokens[0]]
    if denying and mark.name in _DENIED_MODALS and (is_outer or mark.name == "may"):
        mark = mark.turned(_DENIED_MODALS[mark.name], denying[0])
        negations.remove(denying[0])
    if mark.name == "forbidden":
        negations.append(Mark("negation", (Value("not"),), mark.tokens))
        return [replace(mark, values=(Value("must"),))]
    return [mark]
