"""Cuts a side into the smallest words at which a span may begin or end."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

import regex

from aligncombo.core.records import Spaced, Text, as_line
from aligncombo.core.sentences import Sentence
from aligncombo.core.spans import Chars, Span
from aligncombo.language.languages import Language
from aligncombo.language.markup import Element
from aligncombo.language.tokens import tokenize
from aligncombo.language.unmarking import Unmarked

HYPHENS = ("-", "‐", "‑")
_BETWEEN_HYPHENS = regex.compile(r"[^-‐‑]+")
_COMPOUND = regex.compile(r"\w[-‐‑]\w")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_HAS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_UNSPACED_PART = regex.compile(rf"[\p{{Katakana}}ー]+|[^{_UNSPACED}]+|\X")
_INNER_HYPHEN = regex.compile(r"(?<=\S)[-‐‑](?=\w)")


class Side(NamedTuple):
    """`words` are what the aligner reads, and `tokens` what BIO tags count. Both have offsets."""

    words: Sentence
    tokens: Sentence
    elements: list[Element]

    @property
    def text(self) -> str:
        return self.words.text


def side_of(text: Text, language: Language, has_markup: bool, keep_tokens: bool = False) -> Side:
    """Given tokens are cut further, as `l'eau.` would hide its word, unless `keep_tokens`."""
    unmarked = Unmarked(str(as_line(text)), has_markup)
    seen = unmarked.text
    cuts = tokenize(seen, language).offsets
    if isinstance(text, str) and not isinstance(text, Spaced):
        cuts = list(_parted(seen, cuts, _HAS_UNSPACED, _UNSPACED_PART))
        tokens = unmarked.sentence(cuts)
    elif has_markup:
        tokens = unmarked.sentence(tokenize(Spaced(seen), language).offsets)
    else:
        tokens = tokenize(text, language)
    if keep_tokens:
        return Side(tokens, tokens, unmarked.elements)
    # A span may be a part of a compound, as in <b>Start</b>-Taste.
    parts = _parted(seen, cuts, _COMPOUND, _BETWEEN_HYPHENS)
    words = [(a, b) for a, b in parts if b - a > 1 or not _INNER_HYPHEN.match(seen, a)]
    return Side(unmarked.sentence(words), tokens, unmarked.elements)


def _parted(
    text: str, cuts: Iterable[Chars], sign: "regex.Pattern[str]", part: "regex.Pattern[str]"
) -> Iterator[Chars]:
    """The cuts, with those that show the sign in their parts."""
    for start, end in cuts:
        if sign.search(text, start, end):
            yield from (match.span() for match in part.finditer(text, start, end))
        else:
            yield start, end


def covering(sentence: Sentence, chars: Chars) -> Span:
    """The tokens that share a character with the range; if none does, the empty span there."""
    start = bisect_right(sentence.offsets, chars[0], key=itemgetter(1))
    end = bisect_left(sentence.offsets, chars[1], key=itemgetter(0))
    return Span(start, max(start, end) if chars[0] < chars[1] else start)


def chars_of(sentence: Sentence, span: Span) -> Chars:
    return sentence.offsets[span.start][0], sentence.offsets[span.end - 1][1]
