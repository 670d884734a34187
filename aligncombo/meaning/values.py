"""What can be compared exactly: numbers with their units, dates, references, codes and signs."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Span
from aligncombo.meaning.numerals import numeral
from aligncombo.meaning.quantities import Quantities, Reading, Value
from aligncombo.meaning.vocabulary import Piece, Vocabulary, layers_of, pieces_of, vocabulary

_REFERENCE = re.compile(
    r"""(?<![\w'’.-])(?:
      [\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | (?:https?://|www\.)\S*[\w/]
    | \d+(?:\.\d+)*(?:\(\w{1,4}\))+ | \d+(?:\.\d+){2,}(?<!\.\d{3})(?<!\.\d{4})  # 4.2(a), 1.0.3
    | (?<=[\w§]\ )\(\w\)                                                        # clause (b)
    | [^\W\d]+-?\d\w*(?:[.-]\d\w*)*                                             # B12, AB-123
    | [^\W\d_]+(?:_\w+|\.[a-z]{2,})+                                            # a_name, a.txt
    | <[^\W\d][\w\ -]*\w> | \$?\{\w+\}                                      # <your name>, {0}
    | (?<=\s)--[a-z][\w-]+ | \w+\+\+ | [A-Za-z][+\#]
    | (?<=\w\ )(?:[A-HJ-Z]|[IVX]{2,4})(?![-'’]|\.[A-Z])                         # Schedule B
    )(?!\w)""",
    re.VERBOSE,
)
_NUMBERING = re.compile(
    r"""^\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]+)[.)](?=\s+[^\s\d])
    | (?<=[.,;:!?”"])(?:\[\d{1,3}\])+""",
    re.VERBOSE,
)
_LETTERS_HYPHEN = re.compile(r"(?<=[a-z])-(?=\d+$)")
_FOR_PROGRAMS = re.compile(r"/|_|^--")
"""In a path, a variable or an option, letter case counts."""
_SIGNS = ("So", "Sm", "Sc", "No")


class Stated(NamedTuple):
    """`values` are what the tokens may mean. `vague` ones, such as `one`, may mean no value."""

    kind: str
    span: Span
    values: tuple[Value, ...]
    number: float | None = None
    vague: bool = False


class Match(NamedTuple):
    """Two values that answer to each other."""

    kind: str
    source: Span
    target: Span
    is_equal: bool


def numbering(sentence: Sentence) -> set[int]:
    """The tokens of a clause's own number, such as `6.`, and of footnote marks, such as `[2]`."""
    marks = _NUMBERING.finditer(sentence.text)
    return {k for match in marks for k in range(*_tokens_in(sentence, *match.span()))}


def _tokens_in(sentence: Sentence, start: int, end: int) -> Span:
    before = sum(last <= start for _, last in sentence.offsets)
    return Span(before, sum(first < end for first, _ in sentence.offsets))


def stated_in(sentence: Sentence, lang: str, starts: Span | None = None) -> list[Stated]:
    """`starts` spares reading the whole sentence: only values that begin there are found."""
    own, pieces = vocabulary(lang), pieces_of(sentence)
    start, stop = (sum(p.token < k for p in pieces) for k in starts or (0, len(sentence)))
    quantities, layers, found = Quantities(pieces, own), layers_of(pieces), []
    references = {
        (span := _tokens_in(sentence, *match.span())).start: span
        for match in _REFERENCE.finditer(sentence.text)
    }
    while start < stop:
        piece = pieces[start]
        end, names = own.wordings("date", "symbol", "bound").longest(start, *layers)
        is_money = piece.word in own.words("currencies")  # `USD500` is no code
        if piece.token in references and not (is_money and quantities.at(start)):
            span = references.pop(piece.token)
            found.append(Stated("reference", span, (Value(_code(sentence, span)),)))
            end = sum(other.token < span.end for other in pieces)
        elif (reading := quantities.at(start)) and reading.end >= end:
            found += _quantity(reading, pieces, start, own)
            end = reading.end
        elif names or unicodedata.category(piece.word[0]) in _SIGNS:
            kind, name = names[0].split(":") if names else ("symbol", piece.word)
            span = Span(piece.token, pieces[max(start, end - 1)].token + 1)
            if kind != "bound":  # read only to be passed over: `au moins 5` is not minus 5
                found.append(Stated(kind, span, (Value(name),)))
        start = max(end, start + 1)
    silent = numbering(sentence)
    return [stated for stated in found if stated.span.start not in silent]


def _code(sentence: Sentence, span: Span) -> str:
    typed = "".join(sentence.tokens[slice(*span)])
    if _FOR_PROGRAMS.search(typed):
        return typed
    return _LETTERS_HYPHEN.sub("", "".join(sentence.words[slice(*span)]))


def _quantity(
    reading: Reading, pieces: Sequence[Piece], start: int, own: Vocabulary
) -> Iterator[Stated]:
    """Nothing for a rate, since `every week` is not `7 days`."""
    first, places = pieces[start].word, range(start, reading.end)
    is_counted = reading.kind == "date" or any(
        pieces[k].word[0].isnumeric() or numeral(pieces, k, own) for k in places
    )
    if is_counted or first in own.words("fillers") or reading.values[0].dimension != "duration":
        is_vague = not is_counted or len(places) == 1 and first in own.words("vague_numbers")
        span = Span(pieces[start].token, pieces[reading.end - 1].token + 1)
        yield Stated(reading.kind, span, reading.values, reading.number, is_vague)


def matched_values(pair: Pair, lang: str, apart: Collection[tuple[Span, Span]] = ()) -> list[Match]:
    """Those that are surely equal, and those that surely clash. The spans `apart` are not read."""
    sentences = pair.source, pair.target
    taken = [{k for both in apart for k in range(*both[side])} for side in (0, 1)]
    ours, theirs = (
        [own for own in stated_in(sentence, lang) if tokens.isdisjoint(range(*own.span))]
        for sentence, tokens in zip(sentences, taken, strict=True)
    )
    if _frame(pair.source, ours) == _frame(pair.target, theirs):
        # Only values differ, so each answers to the one in its place.
        found = map(_match, ours, theirs)
    else:
        found = map(_match, *_paired(ours, theirs))
    return list(filter(None, found))


def _frame(sentence: Sentence, stated: Sequence[Stated]) -> list[str | None]:
    frame, done = list[str | None](), 0
    for start, end in (own.span for own in stated):
        frame += [*sentence.words[done:start], None]
        done = end
    return [*frame, *sentence.words[done:]]


def _paired(ours: list[Stated], theirs: list[Stated]) -> tuple[list[Stated], list[Stated]]:
    """Equal values first, then those that may be equal, and the rest in their order."""
    first, second = [], []
    for fits in (_are_copies, _are_equal, _may_be_equal, _clash):
        for a in sorted(ours, key=lambda own: own.vague):
            if b := next((b for b in theirs if fits(a, b)), None):
                first.append(a)
                second.append(b)
                ours.remove(a)
                theirs.remove(b)
    return first, second


def _match(a: Stated, b: Stated) -> Match | None:
    if _are_equal(a, b):
        return None if a.vague and b.vague else Match(a.kind, a.span, b.span, True)
    return Match(a.kind, a.span, b.span, False) if _clash(a, b) else None


def _are_copies(a: Stated, b: Stated) -> bool:
    return (a.values, a.number, a.vague) == (b.values, b.number, b.vague)


def _are_equal(a: Stated, b: Stated) -> bool:
    """Two dates in digits are taken to have their days and months in one order."""
    if a.kind == b.kind == "date" and a.number and b.number:
        return a.number == b.number
    return any(ours.agrees(theirs) for ours in a.values for theirs in b.values)


def _may_be_equal(a: Stated, b: Stated) -> bool:
    """One says less than the other: `18` and `18 years`; `May` and `3 May 2020`."""
    ours, theirs = a.values[0], b.values[0]
    if a.kind == b.kind == "number":
        return a.number == b.number is not None and "" in (ours.dimension, theirs.dimension)
    if ours.dimension == theirs.dimension == "date" and not (a.number and b.number):
        fields = [(d // 10_000, d // 100 % 100, d % 100) for d in (ours.amount, theirs.amount)]
        return all(x == y or not (x and y) for x, y in zip(*fields, strict=True))
    return False


def may_agree(a: Stated, b: Stated) -> bool:
    return _are_equal(a, b) or _may_be_equal(a, b)


def _clash(a: Stated, b: Stated) -> bool:
    are_rivals = _sort(a) == _sort(b) and not (a.vague or b.vague)
    return are_rivals and not may_agree(a, b)


def _sort(stated: Stated) -> str:
    """`Monday` may be `3 May`, or `tomorrow`, so dates clash only with their own sort."""
    return stated.values[0].dimension.split()[0] if stated.kind == "date" else stated.kind
